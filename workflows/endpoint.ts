import {
  allHandlersFinished,
  condition,
  continueAsNew,
  patched,
  proxyLocalActivities,
  setCurrentDetails,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import type { Activities, Standing } from '../activities/index.ts';
import type { EndpointInput } from './endpoint-input.ts';
import { handlePauseAndResume } from './pause-and-resume.ts';
import { replayRelease03 } from './release-0.3.ts';
import { LOCAL, MAX_HISTORY_LENGTH } from './retry.ts';
import { poke, status, wake } from './signals.ts';
import { describe, statusOf } from './status.ts';

/** A turn is one workflow task, which signals wait for. Between turns, other endpoints get theirs. */
const TURN = { mostRounds: 25, mostMs: 1000 };

const { takeNext, runDeliveries } = proxyLocalActivities<Activities>(LOCAL);

/** Orders one endpoint: takes its next deliveries, runs them, and sleeps when none can go. Its queue is in MongoDB. */
export async function endpoint(input: EndpointInput): Promise<void> {
  if (!patched('turns')) return replayRelease03(input);
  const { account } = input;
  const id = workflowInfo().workflowId;
  let { report, woken = false } = input;
  let draining = false;
  /** Callers of `poke`, who wait for the next turn. */
  const callers: ((report: Standing) => void)[] = [];

  const wakeUp = () => {
    woken = true;
  };
  setHandler(wake, wakeUp);
  setHandler(poke, () => new Promise<Standing>((resolve) => callers.push(resolve)));
  setHandler(status, () => statusOf(report, draining));
  const signals = handlePauseAndResume(input, wakeUp);

  /** `takeNext` gives only what the endpoint's order allows, so a delivery that waits for a retry ends the turn. */
  async function takeTurn(): Promise<Standing> {
    const endsAt = Date.now() + TURN.mostMs;
    for (let round = 1; ; round++) {
      const { deliveries, ...standing } = await takeNext({ account, id });
      const areOver = deliveries.length > 0 && (await runDeliveries(deliveries));
      const goesOn = standing.next === 'more' || (areOver && standing.hasBacklog);
      if (!goesOn) return standing;
      if (round === TURN.mostRounds || Date.now() >= endsAt) return { ...standing, next: 'more' };
    }
  }

  for (;;) {
    setCurrentDetails(describe(report));
    await condition(() => signals.unapplied === 0 && (woken || callers.length > 0));
    const answered = callers.splice(0);
    woken = false;
    draining = true;
    report = await takeTurn();
    draining = false;
    // If more is left, the caller pokes again when its account's share allows. With no caller, the workflow goes on by itself.
    for (const answer of answered) answer(report);
    woken ||= report.next === 'more' && answered.length === 0;

    if (report.next !== 'end' && workflowInfo().historyLength <= MAX_HISTORY_LENGTH) continue;
    await condition(() => allHandlersFinished() || callers.length > 0);
    if (callers.length > 0) continue;
    if (report.next === 'end') return;
    await continueAsNew<typeof endpoint>({ account, signalCount: signals.count, report, woken });
  }
}
