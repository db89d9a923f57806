import type { Delivery } from '../model/delivery.ts';
import type { EndpointRef } from '../model/endpoint.ts';
import { type Event, eventKey } from '../model/event.ts';
import type { AccountKey } from '../model/ids.ts';
import { byId, groupBy } from '../model/lists.ts';
import type { QueueSegment } from '../model/queue.ts';
import type { OpenDelivery } from '../store/open-deliveries.ts';
import type { Store } from '../store/store.ts';
import { Batcher } from './support/batcher.ts';
import type { FairLimiter } from './support/fair-limiter.ts';

const MOST_TOGETHER = 512;
const SEGMENTS_EACH_WHEN_SHARED = 4;
const MOST_EVENT_BYTES = 4 * 1024 * 1024;
/** A row costs about as much to read as this many bytes of data. */
const ROW_BYTES = 4096;

export interface SegmentsRequest {
  endpoint: EndpointRef;
  /** Only segments that start after this position. */
  after: number;
  /** Given when a long queue is expected. Without it, the read is shared with other endpoints. */
  limit?: number | undefined;
  alert?: string | undefined;
  parkedKey?: string | undefined;
}

export interface SegmentsPage {
  segments: QueueSegment[];
  /** A shared read that others' backlogs filled has no segments, and this set. */
  hasMore: boolean;
}

interface EventsRequest {
  account: AccountKey;
  seqs: number[];
  bytes: number;
}

/** What senders read. Each kind of read is one query for all the endpoints that want it at the time. */
export function sharedReads(store: Store, slots: FairLimiter) {
  const queueHeads = new Batcher<SegmentsRequest, SegmentsPage>({
    accountOf: ({ endpoint }) => endpoint.account,
    maxWeight: MOST_TOGETHER,
    slots,
    async run(requests) {
      const limit = requests.length * SEGMENTS_EACH_WHEN_SHARED + 16;
      const ids = requests.map(({ endpoint }) => endpoint._id);
      const segments = await store.queue.acrossAccounts.segmentsOf(
        ids,
        Math.min(...requests.map(({ after }) => after)),
        limit,
      );
      const cutShortAt = segments[limit - 1]?.endpoint;
      const byEndpoint = groupBy(segments, ({ endpoint }) => endpoint);
      return requests.map(({ endpoint: { _id }, after }) => ({
        segments: (byEndpoint.get(_id) ?? []).filter(({ head }) => head > after),
        hasMore: cutShortAt !== undefined && _id >= cutShortAt,
      }));
    },
  });

  const longQueues = new Batcher<SegmentsRequest & { limit: number }, SegmentsPage>({
    accountOf: ({ endpoint }) => endpoint.account,
    // These are separate queries. The batcher only keeps an account from running many at once.
    maxWeight: 4,
    run: async (requests) =>
      requests.map(async (request) => {
        const segments = await store.queue.segments(request.endpoint, request);
        return { segments, hasMore: segments.length === request.limit };
      }),
  });

  const parkedKeys = new Batcher<EndpointRef, string[]>({
    accountOf: ({ account }) => account,
    maxWeight: MOST_TOGETHER,
    slots,
    async run(endpoints) {
      const rows = await store.queue.acrossAccounts.parkedKeys(endpoints.map(({ _id }) => _id));
      const byEndpoint = groupBy(rows, ({ endpoint }) => endpoint);
      return endpoints.map(({ _id }) => (byEndpoint.get(_id) ?? []).map(({ key }) => key));
    },
  });

  const events = new Batcher<EventsRequest, Event[]>({
    accountOf: ({ account }) => account,
    weightOf: ({ seqs, bytes }) => bytes + seqs.length * ROW_BYTES,
    maxWeight: MOST_EVENT_BYTES,
    slots,
    async run(requests) {
      const keys = requests.map(({ account, seqs }) => seqs.map((seq) => eventKey(account, seq)));
      const rows = await store.events.acrossAccounts.withKeys([...new Set(keys.flat())]);
      const byKey = byId(rows);
      return keys.map((wanted) => wanted.flatMap((key) => byKey.get(key) ?? []));
    },
  });

  const openDeliveries = new Batcher<EndpointRef, OpenDelivery[]>({
    accountOf: ({ account }) => account,
    maxWeight: MOST_TOGETHER,
    slots,
    async run(endpoints) {
      const rows = await store.openDeliveries.ofEndpoints(endpoints.map(({ _id }) => _id));
      const byEndpoint = groupBy(rows, ({ endpoint }) => endpoint);
      return endpoints.map(({ _id }) => byEndpoint.get(_id) ?? []);
    },
  });

  const deliveries = new Batcher<Pick<Delivery, '_id' | 'account'>, Delivery | undefined>({
    accountOf: ({ account }) => account,
    maxWeight: 100,
    slots,
    async run(wanted) {
      const rows = await store.openDeliveries.withIds(wanted.map(({ _id }) => _id));
      return wanted.map(({ _id, account }) => rows.find((row) => row._id === _id && row.account === account));
    },
  });

  return {
    segments: ({ limit, ...request }: SegmentsRequest) =>
      limit === undefined ? queueHeads.add(request) : longQueues.add({ ...request, limit }),
    /** In the order of `seqs`, without those that have expired. */
    events: (request: EventsRequest) => events.add(request),
    parkedKeys: (endpoint: EndpointRef) => parkedKeys.add(endpoint),
    /** Not shared, as only an endpoint with very many retries needs it. */
    latestOutcomes: async ({ _id }: EndpointRef) => ({
      acceptedAt: await store.openDeliveries.acceptedAt(_id),
      failedFirstAt: await store.openDeliveries.failedFirstAt(_id),
    }),
    openDeliveries: (endpoint: EndpointRef) => openDeliveries.add(endpoint),
    delivery: (wanted: Pick<Delivery, '_id' | 'account'>) => deliveries.add(wanted),
  };
}

export type SharedReads = ReturnType<typeof sharedReads>;
