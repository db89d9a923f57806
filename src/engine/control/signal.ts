import { TEMPORAL_SIGNAL } from '../../model/audit.ts';
import type { AccountKey } from '../../model/ids.ts';
import { ignoreNotFound } from '../../model/refusal.ts';
import type { ChangeDependencies } from './change.ts';
import { commitChange } from './change.ts';
import { pause, type ResumeFrom, resume } from './pause.ts';

export type Command = { name: 'pause' } | { name: 'resume'; from: ResumeFrom };

interface Signal {
  account: AccountKey;
  endpoint: string;
  command: Command;
  /** The same when a reset plays the signal again. A reset that drops signals frees their ids for new ones. */
  id: string;
  run: string;
  /** Whether the signal reached this run through a reset, rather than from a person. */
  cameWithReset(): Promise<boolean>;
}

/** Does what the pause and resume routes do, once for each signal. */
export async function applySignal(
  parts: ChangeDependencies,
  { account, endpoint, command, id, run, cameWithReset }: Signal,
) {
  const { signals } = parts.store;
  const earlier = await signals.find(account, id);
  if (earlier && (earlier.run === run || (await cameWithReset()))) return;

  await commitChange({ ...parts, author: TEMPORAL_SIGNAL }, account, {}, async (change) => {
    if ((await signals.find(account, id, change.tx))?.run !== earlier?.run) return;
    await signals.save({ _id: id, account, endpoint, run }, change.tx);
    const target = await change.endpoint(endpoint);
    if (command.name === 'pause') await pause(change, target, 'operator');
    else await resume(change, target, 'operator', command.from);
  }).catch(ignoreNotFound);
}
