import { endingAt } from '../../model/delivery.ts';
import { type Endpoint, hasCutOff, type OpenCounts, roomFor } from '../../model/endpoint.ts';
import type { FirstRun } from '../../store/queue.ts';
import type { Store } from '../../store/store.ts';

export interface WaitingQueue {
  endpoint: Endpoint;
  firstRun: FirstRun;
  open: OpenCounts;
}

/** A page of the endpoints that have had anything queued since `queuedBy` or before. `last` is the id to go on from, if there are more. */
export async function waitingQueues(store: Store, after: string, limit: number, queuedBy = new Date()) {
  const page = await store.queue.acrossAccounts.firstRuns(after, limit);
  const last = page[limit - 1]?._id;
  const firstRuns = page.filter(({ queuedAt }) => queuedAt <= queuedBy);
  if (firstRuns.length === 0) return { queues: [], last };

  const runsById = new Map(firstRuns.map((run) => [run._id, run]));
  const endpoints = await store.leases.withIds([...runsById.keys()]);
  const sending = endpoints.filter((endpoint) => roomFor(endpoint, NONE_OPEN) > 0).map(({ _id }) => _id);
  const counts = sending.length > 0 ? await store.openDeliveries.countsOf(sending) : undefined;
  const queues = endpoints.map(
    (endpoint): WaitingQueue => ({
      endpoint,
      firstRun: runsById.get(endpoint._id) as FirstRun,
      open: counts?.get(endpoint._id) ?? NONE_OPEN,
    }),
  );
  return { queues, last };
}

const NONE_OPEN: OpenCounts = { first: 0, later: 0 };

/** Whether a drain would do anything. It goes by the queue and the settings alone, and trusts no mark or hint. */
export const needsDrain = ({ endpoint, firstRun, open }: WaitingQueue) =>
  endpoint.move
    ? endpoint.move.from === endpoint._id
    : (hasCutOff(endpoint) && endingAt(endpoint, firstRun.head) !== undefined) || roomFor(endpoint, open) > 0;
