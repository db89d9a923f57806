import { endingAt } from '../../model/delivery.ts';
import { type Endpoint, hasCutOff, type OpenCounts, roomFor } from '../../model/endpoint.ts';
import { byId } from '../../model/lists.ts';
import type { FirstSegment } from '../../store/queue.ts';
import type { Store } from '../../store/store.ts';

export interface WaitingQueue {
  endpoint: Endpoint;
  firstSegment: FirstSegment;
  open: OpenCounts;
}

/** A page of the endpoints that have had anything queued since `queuedBy` or before. `last` is the id to go on from, if there are more. */
export async function waitingQueues(store: Store, after: string, limit: number, queuedBy = new Date()) {
  const page = await store.queue.acrossAccounts.firstSegments(after, limit);
  const last = page[limit - 1]?._id;
  const firstSegments = page.filter(({ queuedAt }) => queuedAt <= queuedBy);
  if (firstSegments.length === 0) return { queues: [], last };

  const segmentsById = byId(firstSegments);
  const endpoints = await store.leases.withIds([...segmentsById.keys()]);
  const sending = endpoints.filter((endpoint) => roomFor(endpoint, NONE_OPEN) > 0).map(({ _id }) => _id);
  const counts = sending.length > 0 ? await store.openDeliveries.countsOf(sending) : undefined;
  const queues = endpoints.map(
    (endpoint): WaitingQueue => ({
      endpoint,
      firstSegment: segmentsById.get(endpoint._id) as FirstSegment,
      open: counts?.get(endpoint._id) ?? NONE_OPEN,
    }),
  );
  return { queues, last };
}

const NONE_OPEN: OpenCounts = { first: 0, later: 0 };

/** Whether a drain would do anything. It goes by the queue and the settings alone, and trusts no mark or hint. */
export const needsDrain = ({ endpoint, firstSegment, open }: WaitingQueue) =>
  endpoint.move
    ? endpoint.move.from === endpoint._id
    : (hasCutOff(endpoint) && endingAt(endpoint, firstSegment.head) !== undefined) || roomFor(endpoint, open) > 0;
