import type { Endpoint } from '../../model/endpoint.ts';
import { sumOf } from '../../model/lists.ts';
import { roomFor } from '../../model/room.ts';
import type { Store } from '../../store/store.ts';
import { waitingQueues } from './waiting-queues.ts';

const QUEUE_PAGE = 1000;

interface Oldest {
  endpoint: Endpoint['_id'];
  since: Date;
}

const older = (one: Oldest | undefined, other: Oldest) => (one && one.since <= other.since ? one : other);

/** Goes through every endpoint that has a queue. */
async function readQueues(store: Store) {
  const ids: string[] = [];
  let oldest: Oldest | undefined;
  let oldestSendable: Oldest | undefined;
  for (let after: string | undefined = ''; after !== undefined; ) {
    const { queues, last } = await waitingQueues(store, after, QUEUE_PAGE);
    for (const { endpoint, firstSegment, open } of queues) {
      ids.push(endpoint._id);
      if (firstSegment.head <= endpoint.skipThrough || endpoint.deletedAt) continue;
      const waiting = { endpoint: endpoint._id, since: firstSegment.queuedAt };
      oldest = older(oldest, waiting);
      const isParked = firstSegment.head <= (endpoint.parkedThrough ?? 0);
      if (!isParked && roomFor(endpoint, { ...open, first: 0 }) > 0) oldestSendable = older(oldestSendable, waiting);
    }
    after = last;
  }
  return { ids, oldest, oldestSendable };
}

/** What waits in the whole installation. `oldestSendable` is the oldest that waits for nothing but its sender. */
export async function allBacklogs({ store }: { store: Store }) {
  const { endpoints, queue, deliveries } = store;
  const [paused, failing, queues, queued] = await Promise.all([
    endpoints.acrossAccounts.pausedIds(),
    deliveries.endpointsWithFailed('all'),
    readQueues(store),
    queue.acrossAccounts.count(),
  ]);
  const open = await deliveries.unfinished([...new Set([...paused, ...failing, ...queues.ids])]);
  return {
    events: queued + sumOf(open, ({ events }) => events),
    pausedEndpoints: paused.length,
    oldest: open.map(({ _id, since }) => ({ endpoint: _id, since })).reduce(older, queues.oldest),
    oldestSendable: queues.oldestSendable,
  };
}
