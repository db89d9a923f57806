import type { AccountKey } from '../../model/ids.ts';
import type { Engine } from '../engine.ts';
import { Drain } from './drain.ts';
import { letGo, takeLease, tryLease } from './lease.ts';
import { LeaseLost } from './ledger.ts';
import { type DrainReport, report } from './report.ts';

export interface Turn {
  account: AccountKey;
  id: string;
  /** Whether the workflow last heard that the endpoint is paused or disabled. */
  wasStopped: boolean;
  /** It runs inside the workflow's task, where signals wait for it. So it leaves whatever takes long to a full turn. */
  brief: boolean;
  cancelled: AbortSignal;
}

/** Takes the endpoint's lease, drains it, and lets go. */
export async function takeTurn(
  engine: Engine,
  { account, id, wasStopped, brief, cancelled }: Turn,
): Promise<DrainReport> {
  const { store, drains, waker, background } = engine;
  const endpoint = brief
    ? drains.hasRoomForBrief && (await tryLease(engine, account, id))
    : await takeLease(engine, account, id);
  if (!endpoint) return report(brief ? 'more' : 'end');

  const drain = new Drain(engine, endpoint, brief);
  // After a resume the workflow hears first, so that its status is true during the long drain that may follow.
  const hasNews = wasStopped && endpoint.enabled && !endpoint.pausedReason;
  try {
    if (!hasNews) await drains.run(drain, [cancelled, background.stopping]);
  } catch (error) {
    // Going again would only take the endpoint back from its new holder. If that one is dead, its mark stands.
    if (error instanceof LeaseLost) return report('idle', endpoint);
    background.run('releasing a lease', store.leases.release(endpoint));
    throw error;
  }
  if (drain.wasAskedToLeave) {
    await store.leases.release(endpoint);
    return report('idle', endpoint);
  }
  const result = await letGo(engine, endpoint);
  if (result.next === 'idle' && brief && drain.hasSent && drains.noteBriefSending(id)) result.next = 'more';
  // No workflow hears the report of a drain that was cancelled.
  if (cancelled.aborted && result.next === 'more') waker.wake(id);
  return result;
}
