import {
  condition,
  continueAsNew,
  patched,
  proxyActivities,
  proxyLocalActivities,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import type { Activities } from '../activities/index.ts';
import type { EndpointInput } from './endpoint-input.ts';
import { handlePauseAndResume } from './pause-and-resume.ts';
import { LOCAL, MAX_HISTORY_LENGTH, UNTIL_IT_WORKS } from './retry.ts';
import { poke, status, wake } from './signals.ts';
import { statusOf } from './status.ts';

const regular = proxyActivities<Activities>({ startToCloseTimeout: '15m', retry: UNTIL_IT_WORKS });
const local = proxyLocalActivities<Activities>(LOCAL);

/** Follows a history that a release up to 0.3.0 began. At the first wake after it, today's workflow takes over. */
export async function replayRelease03(input: EndpointInput): Promise<void> {
  const { account } = input;
  let { report } = input;
  const asked = { woken: input.woken ?? false, poked: false };

  setHandler(wake, () => void Object.assign(asked, { woken: true }));
  setHandler(poke, () => void Object.assign(asked, { woken: true, poked: true }));
  setHandler(status, () => statusOf(report, false));
  const signals = handlePauseAndResume(input, () => Object.assign(asked, { woken: true }));

  for (let round = 0; report?.next !== 'end'; round++) {
    await condition(() => signals.unapplied === 0 && (asked.woken || report?.next === 'more'));
    if (workflowInfo().historyLength > MAX_HISTORY_LENGTH || patched(`turns-after-${round}`))
      await continueAsNew({ account, signalCount: signals.count, report, woken: true });
    const { drain } = asked.poked && report?.next !== 'more' ? local : regular;
    Object.assign(asked, { woken: false, poked: false });
    report = await drain();
  }
}
