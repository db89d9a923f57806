import { setTimeout as sleep } from 'node:timers/promises';
import { endingAt } from '../../model/delivery.ts';
import { type Endpoint, roomFor } from '../../model/endpoint.ts';
import type { AccountKey } from '../../model/ids.ts';
import type { Engine } from '../engine.ts';
import { type DrainReport, report } from './report.ts';

/** Counted, not timed: neither a freeze of this process nor slow storage should cut the holder's time short. */
const SILENT_LOOKS = 14;
const LOOK_MS = 300;

/** Takes the lease if it is free, or `byForce` in any case. */
export async function tryLease(
  { store, recent, freshness, log }: Engine,
  account: AccountKey,
  id: string,
  byForce = false,
) {
  const remember = recent.endpoints.startRead();
  const before = await store.leases.take(account, id, byForce);
  if (!before) return undefined;
  const endpoint: Endpoint = { ...before, term: before.term + 1, held: true };
  remember(id, endpoint);
  if (before.held) {
    log.warn({ endpoint_id: id }, 'took over from a drain that gave no sign of life');
    // It may only be slow, and send until its knowledge of the endpoint runs out.
    await freshness.settle();
  }
  return endpoint;
}

/** A holder that keeps renewing its lease gets time to log what it has sent, which would otherwise be sent again. */
export async function takeLease(engine: Engine, account: AccountKey, id: string) {
  const { endpoints, leases } = engine.store;
  for (let silentLooks = 0, renewedUntil = 0; ; silentLooks++) {
    const endpoint = await tryLease(engine, account, id, silentLooks >= SILENT_LOOKS);
    if (endpoint) return endpoint;
    const holder = await endpoints.findEvenDeleted(account, id);
    if (!holder) return undefined;
    const isAsked = holder.askedToLeave === holder.term;
    if (!isAsked) await leases.askToLeave(holder);
    if (!isAsked || Number(holder.dueAt) > renewedUntil) silentLooks = 0;
    renewedUntil = Number(holder.dueAt);
    await sleep(LOOK_MS);
  }
}

/** Releases first and looks afterwards. Whoever adds work does it the other way round, so one sees the other. */
export async function letGo({ store }: Engine, held: Endpoint): Promise<DrainReport> {
  const endpoint = await store.leases.release(held);
  if (!endpoint) return report('idle', held);
  const [[head], open] = await Promise.all([
    store.queue.runs(endpoint, { after: 0, limit: 1 }),
    store.deliveries.occupancy(endpoint),
  ]);
  const stalled = roomFor(endpoint, { first: open.first.length, later: open.later }) === 0;
  if (head && (!stalled || endingAt(endpoint, head.head))) return report('more', endpoint);

  const handedOff = open.first.length === 0 || (await store.deliveries.unwatch(endpoint, open.first));
  if (!handedOff || !(await store.leases.clearMark(endpoint, stalled))) return report('more', endpoint);
  if (endpoint.deletedAt) return report('end', endpoint);
  const [unfinished] = endpoint.ordered && open.later > 0 ? await store.deliveries.unfinished([endpoint]) : [];
  return report('idle', endpoint, unfinished?.blocker);
}
