import type { Delivery } from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import { type Event, eventKey } from '../../model/event.ts';
import type { Loaded, Page } from '../../model/fast-path.ts';
import type { AccountKey } from '../../model/ids.ts';
import { byId, groupBy } from '../../model/lists.ts';
import { entriesOf } from '../../model/queue.ts';
import type { Store } from '../../store/store.ts';
import { Batcher } from '../support/batcher.ts';
import { FairLimiter } from '../support/fair-limiter.ts';

const SEGMENTS_EACH_WHEN_SHARED = 4;
const PARKED_SEGMENTS = 8;
const MOST_EVENT_BYTES = 4 * 1024 * 1024;
/** A row costs about as much to read as this many bytes of data. */
const ROW_BYTES = 4096;

interface EventsRequest {
  account: AccountKey;
  seqs: number[];
  bytes: number;
}

/** What senders read. Each kind of read is one query for all the endpoints that want it at the time. */
export function sharedReads(store: Store) {
  const backlogSlots = new FairLimiter(8);

  const snapshots = new Batcher<Endpoint, Loaded>({
    accountOf: ({ account }) => account,
    // One that is failing may have thousands of unfinished deliveries.
    weightOf: ({ failingSince, ordered }) => (failingSince && ordered !== true ? 16 : 1),
    maxWeight: 512,
    run: (endpoints) =>
      store.atOneInstant(async (instant) => {
        const open = groupBy(
          await store.openDeliveries.ofEndpoints(
            endpoints.map(({ _id }) => _id),
            instant,
          ),
          ({ endpoint }) => endpoint,
        );
        // Not by `parkedThrough` alone, which may have been set a moment ago by the last owner.
        const mayHaveParked = endpoints.filter(
          ({ ordered, parkedThrough }) => ordered === 'key' || typeof parkedThrough === 'number',
        );
        const parked = await store.queue.acrossAccounts.parkedKeys(
          mayHaveParked.map(({ _id }) => _id),
          instant,
        );
        const unparked = endpoints.map(({ _id }) => _id).filter((id) => !parked.has(id));
        const limit = unparked.length * SEGMENTS_EACH_WHEN_SHARED + 16;
        const segments = await store.queue.acrossAccounts.segmentsOf(unparked, limit, instant);
        // Others' backlogs may have filled the read.
        const cutShortAt = segments[limit - 1]?.endpoint;
        const byEndpoint = groupBy(segments, ({ endpoint }) => endpoint);
        const loads = endpoints.map(async ({ _id }): Promise<Loaded> => {
          return {
            time: store.timeOf(instant),
            open: open.get(_id) ?? [],
            ...(await store.openDeliveries.latest(_id, open.get(_id)?.length ?? 0, instant)),
            parkedKeys: parked.get(_id) ?? [],
            entries: (byEndpoint.get(_id) ?? []).flatMap(entriesOf),
            hasMore: parked.has(_id) || (cutShortAt !== undefined && _id >= cutShortAt),
          };
        });
        return Promise.all(loads);
      }),
  });

  const events = new Batcher<EventsRequest, Event[]>({
    accountOf: ({ account }) => account,
    weightOf: ({ seqs, bytes }) => bytes + seqs.length * ROW_BYTES,
    maxWeight: MOST_EVENT_BYTES,
    async run(requests) {
      const keys = requests.map(({ account, seqs }) => seqs.map((seq) => eventKey(account, seq)));
      const byKey = byId(await store.events.acrossAccounts.withKeys([...new Set(keys.flat())]));
      return keys.map((wanted) => wanted.flatMap((key) => byKey.get(key) ?? []));
    },
  });

  const deliveries = new Batcher<Pick<Delivery, '_id' | 'account'>, Delivery | undefined>({
    accountOf: ({ account }) => account,
    maxWeight: 100,
    async run(wanted) {
      const rows = await store.openDeliveries.withIds(wanted.map(({ _id }) => _id));
      return wanted.map(({ _id, account }) => rows.find((row) => row._id === _id && row.account === account));
    },
  });

  return {
    /** An endpoint's unfinished deliveries and the front of its queue. */
    snapshot: (endpoint: Endpoint) => snapshots.add(endpoint),

    /** The next part of a long queue, without its parked entries. */
    page: (endpoint: Endpoint, cursor: number, limit: number) =>
      backlogSlots.run(endpoint.account, () =>
        store.atOneInstant(async (instant): Promise<Page> => {
          const after = Math.max(cursor, endpoint.parkedThrough ?? 0);
          const segments = await store.queue.segments(endpoint, { after, limit, unparked: true }, instant);
          return {
            time: store.timeOf(instant),
            entries: segments.flatMap(entriesOf),
            hasMore: segments.length === limit,
          };
        }),
      ),

    /** The next of one key's parked entries. */
    parked: (endpoint: Endpoint, parkedKey: string, after: number) =>
      backlogSlots.run(endpoint.account, async () =>
        (await store.queue.parked(endpoint, parkedKey, { after, limit: PARKED_SEGMENTS })).flatMap(entriesOf),
      ),

    /** In the order of `seqs`, without those that have expired. */
    events: (request: EventsRequest) => events.add(request),

    delivery: (wanted: Pick<Delivery, '_id' | 'account'>) => deliveries.add(wanted),
  };
}

export type SharedReads = ReturnType<typeof sharedReads>;
