import type { Db } from 'mongodb';
import type { Endpoint, EndpointRef, QueueMove } from '../model/endpoint.ts';
import { MAX_EVENTS_PER_COMMIT } from '../model/event.ts';
import type { AccountKey } from '../model/ids.ts';
import { groupBy, sumOf } from '../model/lists.ts';
import { type Entry, entriesLeft, NO_KEY, type Queueable, type Queued, type QueueSegment } from '../model/queue.ts';
import { Table } from './table.ts';
import { readingIn, type Tx, type Write } from './transaction.ts';

export const MAX_COUNTED = 100_000;

const MOVE_CHUNK = 100;
const IS_PARKED = { parkedKey: { $gte: NO_KEY } };

/** `_id` is the endpoint's. */
export type FirstSegment = Pick<QueueSegment, '_id' | 'head' | 'queuedAt'>;

interface Reading {
  /** Only segments that start after this position. */
  after: number;
  through?: number | undefined;
  limit: number;
  alert?: string | undefined;
  unparked?: boolean;
}

/** Endpoints are named by reference here, and a reference comes only from a finder that took the account. */
export function queueStore(db: Db) {
  const table = new Table<QueueSegment>(db, 'queue', [
    { name: 'in_order', key: { endpoint: 1, head: 1, count: 1 } },
    {
      name: 'by_alert',
      key: { endpoint: 1, alert: 1, head: 1 },
      partialFilterExpression: { alert: { $exists: true } },
    },
    { name: 'parked', key: { endpoint: 1, parkedKey: 1, head: 1, count: 1 }, partialFilterExpression: IS_PARKED },
    { name: 'by_commit', key: { account: 1, commits: 1 } },
  ]);
  const { rows } = table;

  async function count(filter: object, hint: string, session?: Tx): Promise<number> {
    const total = { $group: { _id: null, count: { $sum: '$count' } } };
    const [sum] = await rows
      .aggregate([{ $match: filter }, { $limit: MAX_COUNTED }, total], { hint, ...readingIn(session) })
      .toArray();
    return sum?.count ?? 0;
  }

  return {
    table,

    segments: (endpoint: Pick<EndpointRef, '_id'>, { after, through, limit, alert, unparked }: Reading, tx?: Tx) =>
      rows
        .find(
          {
            endpoint: endpoint._id,
            alert,
            head: { $gt: after, $lte: through },
            ...(unparked && { parkedKey: { $exists: false } }),
          },
          { ...readingIn(tx), limit, batchSize: limit + 1 },
        )
        .hint(alert ? 'by_alert' : 'in_order')
        .sort({ head: 1 })
        .toArray(),

    parked: ({ _id: endpoint }: EndpointRef, parkedKey: string, { after, limit }: Reading, tx?: Tx) =>
      rows
        .find({ endpoint, parkedKey, head: { $gt: after } }, { hint: 'parked', sort: { head: 1 }, limit, session: tx })
        .toArray(),

    async entriesAfter(endpoint: EndpointRef, after: number, limit: number): Promise<Entry[]> {
      // A segment that starts earlier may still reach past `after`, and the segments of an address's alerts interleave.
      const from = { endpoint: endpoint._id, head: { $gt: after - MAX_EVENTS_PER_COMMIT } };
      const entries: Entry[] = [];
      for await (const segment of rows.find(from, { hint: 'in_order', sort: { head: 1 }, batchSize: 200 })) {
        if (segment.head > (entries[limit - 1]?.position ?? Number.POSITIVE_INFINITY)) break;
        entries.push(...segment.entries.filter(({ position }) => position > after));
        entries.sort((one, other) => one.position - other.position);
      }
      return entries.slice(0, limit);
    },

    /** Removes entries. Their segments must hold what MongoDB does. */
    removing(queued: Queued[]): Write[] {
      const left = entriesLeft(queued);
      const emptied = [...left].filter(([, entries]) => entries.length === 0).map(([segment]) => segment._id);
      const trims = [...left].flatMap(([{ _id }, entries]) =>
        entries[0]
          ? table.updateOfIds([_id], { $set: { entries, head: entries[0].position, count: entries.length } })
          : [],
      );
      return emptied.length > 0 ? [table.deletion(emptied), ...trims] : trims;
    },

    count: (endpoint: Pick<EndpointRef, '_id'>, after: number, alerts?: string[], tx?: Tx) =>
      count(
        { endpoint: endpoint._id, alert: alerts && { $in: alerts }, head: { $gt: after } },
        alerts ? 'by_alert' : 'in_order',
        tx,
      ),

    /** How many entries of each of these keys wait, parked or not. */
    async countByKey({ _id: endpoint, skipThrough, parkedThrough }: Endpoint, keys: string[], session: Tx) {
      const parked = [
        { $match: { endpoint, parkedKey: { ...IS_PARKED.parkedKey, $in: keys }, head: { $gt: skipThrough } } },
        { $group: { _id: '$parkedKey', count: { $sum: '$count' } } },
      ];
      const unparked = [
        {
          $match: { endpoint, head: { $gt: Math.max(skipThrough, parkedThrough ?? 0) }, parkedKey: { $exists: false } },
        },
        { $limit: MAX_COUNTED },
        { $unwind: '$entries' },
        { $limit: MAX_COUNTED },
        { $project: { key: { $ifNull: ['$entries.key', NO_KEY] } } },
        { $match: { key: { $in: keys } } },
        { $group: { _id: '$key', count: { $sum: 1 } } },
      ];
      const counts = await rows.aggregate(unparked, { hint: 'in_order', ...readingIn(session) }).toArray();
      counts.push(...(await rows.aggregate(parked, { hint: 'parked', ...readingIn(session) }).toArray()));
      const byKey = groupBy(counts, ({ _id }) => _id);
      return keys.map((key) => sumOf(byKey.get(key) ?? [], ({ count }) => count));
    },

    /** Where these events wait. */
    async placesOf(account: AccountKey, events: Queueable[], only?: EndpointRef, tx?: Tx) {
      const seqs = new Set(events.map(({ seq }) => seq));
      const commits = [...new Set(events.map(({ commit }) => commit))];
      const filter = { account, commits: { $in: commits }, endpoint: only?._id };
      const places: (Entry & { endpoint: string })[] = [];
      for await (const { endpoint, entries } of rows.find(filter, { hint: 'by_commit', session: tx })) {
        for (const entry of entries) if (seqs.has(entry.seq)) places.push({ ...entry, endpoint });
      }
      return places;
    },

    /** Moves some of an alert's segments, and tells whether there may be more. Each segment moves whole or not at all. */
    async moveChunk({ alert, from, to, after, offset }: QueueMove, tx?: Tx): Promise<boolean> {
      const waiting = { endpoint: from, alert, head: { $gt: after } };
      const options = { hint: 'by_alert', projection: { _id: 1 }, limit: MOVE_CHUNK, session: tx };
      const ids = (await rows.find(waiting, options).toArray()).map(({ _id }) => _id);
      const moved = { $mergeObjects: ['$$this', { position: { $add: ['$$this.position', offset] } }] };
      const entries = { $map: { input: '$entries', in: moved } };
      const update = [{ $set: { endpoint: to, head: { $add: ['$head', offset] }, entries } }];
      await rows.updateMany({ _id: { $in: ids }, endpoint: from }, update, { hint: '_id_', session: tx });
      return ids.length === MOVE_CHUNK;
    },

    acrossAccounts: {
      /** The head of each endpoint's last segment. */
      async lastHeads(endpointIds: string[], session?: Tx): Promise<Map<string, number>> {
        const lastSegments = rows.aggregate(
          [
            { $match: { endpoint: { $in: endpointIds } } },
            { $sort: { endpoint: -1, head: -1 } },
            { $group: { _id: '$endpoint', head: { $first: '$head' } } },
          ],
          readingIn(session),
        );
        return new Map((await lastSegments.toArray()).map(({ _id, head }) => [_id, head]));
      },

      /** Each endpoint's keys that have parked entries. */
      async parkedKeys(endpointIds: string[], tx: Tx): Promise<Map<string, string[]>> {
        // Each of these skips through the index, however many rows a key has.
        const distinct = (field: string, endpoint: string | { $in: string[] }): Promise<string[]> =>
          rows.distinct(field, { endpoint, ...IS_PARKED }, { hint: 'parked', ...readingIn(tx) });
        const keys = new Map<string, string[]>();
        for (const id of endpointIds.length > 1 ? await distinct('endpoint', { $in: endpointIds }) : endpointIds) {
          const found = await distinct('parkedKey', id);
          if (found.length > 0) keys.set(id, found);
        }
        return keys;
      },

      /** The oldest segments of several endpoints, one endpoint after another. */
      segmentsOf: (endpointIds: string[], limit: number, instant: Tx) =>
        rows
          .find({ endpoint: { $in: endpointIds } }, { limit, batchSize: limit + 1, ...readingIn(instant) })
          .hint('in_order')
          .sort({ endpoint: 1, head: 1 })
          .toArray(),

      /** A page of the endpoints that have a queue, in order of id, each with its first segment. */
      firstSegments: (afterEndpoint: string, limit: number) =>
        rows
          .aggregate<FirstSegment>([
            { $match: { endpoint: { $gt: afterEndpoint } } },
            { $sort: { endpoint: 1, head: 1 } },
            { $group: { _id: '$endpoint', head: { $first: '$head' }, queuedAt: { $first: '$queuedAt' } } },
            { $limit: limit },
          ])
          .batchSize(limit + 1)
          .toArray(),

      count: () => count({}, 'in_order'),
    },
  };
}
