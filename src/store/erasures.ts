import type { Db } from 'mongodb';
import { clock } from '../model/clock.ts';
import type { Delivery } from '../model/delivery.ts';
import { type EventHead, isDueForErasing } from '../model/event.ts';
import type { AccountKey } from '../model/ids.ts';
import { Table } from './table.ts';
import type { Tx } from './transaction.ts';

/** An erasure that is not over. */
export interface Erasure {
  _id: string;
  account: AccountKey;
  /** Its events count as erased, though not all have been rewritten yet. */
  tag?: string;
  /** Later events with the tag are not meant. */
  through: number;
  /** Events that are erased. Their deliveries are gone over once more, as one may have been on its way to the log. */
  seqs?: number[];
  /** Those deliveries lose their tags and ordering key too. */
  forgets?: boolean;
  /** When a worker should go on with it. */
  dueAt: Date;
  /** All is rewritten. It stays a moment longer, for reads that began before. */
  isDone?: true;
}

type Tagged = { account: AccountKey; tags?: string[] | undefined };

const NO_DATA = { data: null, text: undefined, transformationParams: undefined, fingerprint: undefined };

export type ErasureStore = ReturnType<typeof erasureStore>;

export function erasureStore(db: Db) {
  const table = new Table<Erasure>(db, 'erasures', [{ key: { account: 1 } }, { key: { dueAt: 1 } }]);
  const { rows } = table;

  /** Rows without tags cost nothing. */
  async function hide<Row extends Tagged>(
    read: Row[],
    seqOf: (row: Row) => number,
    erase: (row: Row) => void,
    tx?: Tx,
  ) {
    const accounts = [...new Set(read.flatMap(({ account, tags }) => (tags?.length ? account : [])))];
    if (accounts.length === 0) return read;
    for (const { account, tag, through } of await rows
      .find({ account: { $in: accounts }, tag: { $exists: true } }, { session: tx })
      .toArray()) {
      for (const row of read) {
        if (row.account !== account || !row.tags?.includes(tag as string) || seqOf(row) > through) continue;
        erase(Object.assign(row, { tags: undefined, orderingKey: undefined }));
      }
    }
    return read;
  }

  return {
    table,

    /** Every read of events passes through this, so that an erasure holds from its commit. */
    hideInEvents<Row extends EventHead>(events: Row[], tx?: Tx) {
      for (const event of events) if (isDueForErasing(event)) Object.assign(event, NO_DATA);
      return hide(
        events,
        ({ seq }) => seq,
        (event) => Object.assign(event, NO_DATA, { dedupeKey: undefined }),
        tx,
      );
    },

    hideInDeliveries: (deliveries: Delivery[], tx?: Tx) =>
      hide(
        deliveries,
        ({ seqs }) => seqs[0] ?? 0,
        (delivery) => Object.assign(delivery, { erased: true }),
        tx,
      ),

    /** The last seq up to which this tag is being erased; 0 if it is not. */
    erasedThrough: async (account: AccountKey, tag: string) =>
      (await rows.findOne({ account, tag }, { sort: { through: -1 } }))?.through ?? 0,

    insert: (erasure: Erasure, tx: Tx) => rows.insertOne(erasure, { session: tx }),

    /** Gives one that is due to this worker alone, until `dueAt`. */
    take: (dueAt: Date) =>
      rows.findOneAndUpdate({ dueAt: { $lte: clock.date() } }, { $set: { dueAt } }, { sort: { dueAt: 1 } }),

    change: (id: string, fields: Partial<Erasure>) => rows.updateOne({ _id: id }, { $set: fields }),

    remove: (id: string) => rows.deleteOne({ _id: id }),
  };
}
