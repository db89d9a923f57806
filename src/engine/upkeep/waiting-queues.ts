import { clock } from '../../model/clock.ts';
import { endingAt } from '../../model/delivery.ts';
import { type Endpoint, hasCutOff } from '../../model/endpoint.ts';
import { byId } from '../../model/lists.ts';
import { type OpenCounts, roomFor } from '../../model/room.ts';
import type { FirstSegment } from '../../store/queue.ts';
import type { Store } from '../../store/store.ts';

export interface WaitingQueue {
  endpoint: Endpoint;
  firstSegment: FirstSegment;
  open: OpenCounts;
  /** False if all its entries are parked. Each then waits for a delivery of its key, whose end marks the endpoint. */
  hasUnparked: boolean;
}

/** A page of the endpoints that have had anything queued since `queuedBy` or before. `last` is the id to go on from, if there are more. */
export async function waitingQueues(
  store: Store,
  after: string,
  limit: number,
  { queuedBy = clock.date(), onlyUnmarked = false } = {},
) {
  const page = await store.queue.acrossAccounts.firstSegments(after, limit);
  const last = page[limit - 1]?._id;
  const firstSegments = page.filter(({ queuedAt }) => queuedAt <= queuedBy);
  if (firstSegments.length === 0) return { queues: [], last };

  const segmentsById = byId(firstSegments);
  // Counting is costly for an endpoint with thousands of retries, and such a one is nearly always marked.
  const endpoints = (await store.leases.withIds([...segmentsById.keys()])).filter(
    ({ dueAt }) => !(onlyUnmarked && dueAt),
  );
  const sending = endpoints.filter((endpoint) => roomFor(endpoint, NONE_OPEN) > 0).map(({ _id }) => _id);
  const counts = sending.length > 0 ? await store.openDeliveries.countsOf(sending) : undefined;
  const parking = endpoints.filter(({ parkedThrough }) => parkedThrough).map(({ _id }) => _id);
  const lastHeads = parking.length > 0 ? await store.queue.acrossAccounts.lastHeads(parking) : undefined;
  const queues = endpoints.map(
    (endpoint): WaitingQueue => ({
      endpoint,
      firstSegment: segmentsById.get(endpoint._id) as FirstSegment,
      open: counts?.get(endpoint._id) ?? NONE_OPEN,
      hasUnparked: !endpoint.parkedThrough || (lastHeads?.get(endpoint._id) ?? 0) > endpoint.parkedThrough,
    }),
  );
  return { queues, last };
}

const NONE_OPEN: OpenCounts = { first: 0, later: 0 };

/** Whether a drain would do anything. It goes by the queue and the settings alone, and trusts no mark or hint. */
export function needsDrain({ endpoint, firstSegment, open, hasUnparked }: WaitingQueue): boolean {
  if (endpoint.move) return endpoint.move.from === endpoint._id;
  if (hasCutOff(endpoint) && endingAt(endpoint, firstSegment.head) !== undefined) return true;
  // Only the drain finds out whether it is worth trying, and it leaves a mark if not.
  return hasUnparked && roomFor(endpoint, { ...open, isWorthTrying: true }) > 0;
}
