import type { Db } from 'mongodb';
import type { Endpoint, EndpointRef } from '../model/endpoint.ts';
import { MAX_EVENTS_PER_COMMIT } from '../model/event.ts';
import type { AccountKey } from '../model/ids.ts';
import type { Entry, Queueable, Run } from '../model/run.ts';
import { Table } from './table.ts';
import type { Tx, Write } from './transaction.ts';

export const MAX_COUNTED = 100_000;

interface Reading {
  /** Only runs that start after this position. */
  after: number;
  limit: number;
  alert?: string | undefined;
}

/** Endpoints are named by reference here, and a reference comes only from a finder that took the account. */
export function queueStore(db: Db) {
  const table = new Table<Run>(db, 'queue', [
    { name: 'in_order', key: { endpoint: 1, head: 1, count: 1 } },
    {
      name: 'by_alert',
      key: { endpoint: 1, alert: 1, head: 1 },
      partialFilterExpression: { alert: { $exists: true } },
    },
    { name: 'by_commit', key: { account: 1, commits: 1 } },
    { name: 'fresh', key: { queuedAt: 1 }, partialFilterExpression: { fresh: true } },
  ]);
  const { rows } = table;

  async function count(filter: object, hint: string, session?: Tx): Promise<number> {
    const total = { $group: { _id: null, count: { $sum: '$count' } } };
    const [sum] = await rows
      .aggregate([{ $match: filter }, { $limit: MAX_COUNTED }, total], { hint, session })
      .toArray();
    return sum?.count ?? 0;
  }

  /** The first or last run of each endpoint, found by skipping through the index. */
  const ends = (endpointIds: string[], direction: 1 | -1, field: keyof Run) =>
    rows.aggregate([
      { $match: { endpoint: { $in: endpointIds } } },
      { $sort: { endpoint: direction, head: direction } },
      { $group: { _id: '$endpoint', value: { $first: `$${field}` } } },
    ]);

  return {
    table,

    runs: (endpoint: EndpointRef, { after, limit, alert }: Reading, tx?: Tx) =>
      rows
        .find({ endpoint: endpoint._id, alert, head: { $gt: after } }, { session: tx, limit, batchSize: limit + 1 })
        .hint(alert ? 'by_alert' : 'in_order')
        .sort({ head: 1 })
        .toArray(),

    async entriesAfter(endpoint: EndpointRef, after: number, limit: number): Promise<Entry[]> {
      // A run that starts earlier may still reach past `after`, and the runs of an address's alerts interleave.
      const from = { endpoint: endpoint._id, head: { $gt: after - MAX_EVENTS_PER_COMMIT } };
      const entries: Entry[] = [];
      for await (const run of rows.find(from, { hint: 'in_order', sort: { head: 1 }, batchSize: 200 })) {
        if (run.head > (entries[limit - 1]?.position ?? Number.POSITIVE_INFINITY)) break;
        entries.push(...run.entries.filter(({ position }) => position > after));
        entries.sort((one, other) => one.position - other.position);
      }
      return entries.slice(0, limit);
    },

    /** Leaves only these entries in each run. */
    trimming(left: Map<Run, Entry[]>): Write[] {
      const emptied = [...left].filter(([, entries]) => entries.length === 0).map(([run]) => run._id);
      const trims = [...left].flatMap(([{ _id }, entries]) =>
        entries[0]
          ? table.update({ _id }, { $set: { entries, head: entries[0].position, count: entries.length } })
          : [],
      );
      return emptied.length > 0 ? [table.deletion({ _id: { $in: emptied } }), ...trims] : trims;
    },

    count: (endpoint: EndpointRef, after: number, alerts?: string[], tx?: Tx) =>
      count(
        { endpoint: endpoint._id, alert: alerts && { $in: alerts }, head: { $gt: after } },
        alerts ? 'by_alert' : 'in_order',
        tx,
      ),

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

    ofAlert: ({ _id, skipThrough }: Endpoint, alert: string, tx: Tx) =>
      rows
        .find(
          { endpoint: _id, alert, head: { $gt: skipThrough } },
          { hint: 'by_alert', sort: { head: 1 }, session: tx },
        )
        .toArray(),

    /** Puts a run in another endpoint's queue, at the positions from `head` on. */
    moving({ _id, entries }: Run, to: EndpointRef, head: number): Write {
      const renumbered = entries.map((entry, index) => ({ ...entry, position: head + index }));
      return table.update({ _id }, { $set: { endpoint: to._id, head, entries: renumbered } });
    },

    acrossAccounts: {
      /** The head of each endpoint's last run. */
      async lastHeads(endpointIds: string[]): Promise<Map<string, number>> {
        return new Map((await ends(endpointIds, -1, 'head').toArray()).map(({ _id, value }) => [_id, value]));
      },

      firstQueuedAt: async (endpointIds: string[]): Promise<Date[]> =>
        (await ends(endpointIds, 1, 'queuedAt').toArray()).map(({ value }) => value),

      freshBefore: (time: Date, limit: number) =>
        rows
          .find({ fresh: true, queuedAt: { $lt: time } }, { hint: 'fresh', sort: { queuedAt: 1 }, limit })
          .project<Pick<Run, '_id' | 'endpoint' | 'queuedAt'>>({ endpoint: 1, queuedAt: 1 })
          .toArray(),

      clearFresh: (runIds: string[]) => rows.updateMany({ _id: { $in: runIds } }, { $unset: { fresh: true } }),

      count: () => count({}, 'in_order'),
    },
  };
}
