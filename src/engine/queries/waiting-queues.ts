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
  /** False if all its entries are parked. Each then waits for a delivery of its key. */
  hasUnparked: boolean;
}

/** A page of the endpoints that have had anything queued since `queuedBy` or before. `last` is the id to go on from, if there are more. */
export async function waitingQueues(
  store: Store,
  after: string,
  limit: number,
  { queuedBy = clock.date(), only = (_endpoint: string): boolean => true } = {},
) {
  const page = await store.queue.acrossAccounts.firstSegments(after, limit);
  const last = page[limit - 1]?._id;
  const firstSegments = page.filter(({ _id, queuedAt }) => queuedAt <= queuedBy && only(_id));
  if (firstSegments.length === 0) return { queues: [], last };

  const segmentsById = byId(firstSegments);
  const endpoints = await store.endpoints.acrossAccounts.withIds([...segmentsById.keys()]);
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

/** Whether `takeNext` would do anything. It goes by the queue and the settings alone. */
export function canMove({ endpoint, firstSegment, open, hasUnparked }: WaitingQueue): boolean {
  if (endpoint.move) return endpoint.move.from === endpoint._id;
  if (hasCutOff(endpoint) && endingAt(endpoint, firstSegment.head) !== undefined) return true;
  const mayHaveFreeKey = hasUnparked || open.first + open.later === 0;
  return mayHaveFreeKey && roomFor(endpoint, { ...open, isWorthTrying: true }) > 0;
}
