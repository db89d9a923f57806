import type { Db } from 'mongodb';
import { clock } from '../model/clock.ts';
import { Table } from './table.ts';
import type { Write } from './transaction.ts';

/** Two transactions that wrote one row would conflict, so a worker has a row for each that it runs at a time. */
export const FENCES_EACH = 6;
const KEPT_SECONDS = 30 * 24 * 3600;

interface Fence {
  _id: string;
  /** The number of the last transaction that it passed. */
  passed?: number;
  revokedAt?: Date;
}

export const fenceIdsOf = (worker: string) => Array.from({ length: FENCES_EACH }, (_, index) => `${worker}:${index}`);

/** Fencing tokens. An owner's transactions each write one, so none commits once a successor has revoked them. */
export function fenceStore(db: Db) {
  const table = new Table<Fence>(db, 'fences', [{ key: { revokedAt: 1 }, expireAfterSeconds: KEPT_SECONDS }]);
  const { rows } = table;

  return {
    table,

    /** Fails with a duplicate key if the fence is revoked, or has passed this number before. */
    passing: (id: string, number: number): Write =>
      table.upsert(
        id,
        { $set: { passed: number } },
        { revokedAt: { $exists: false }, passed: { $not: { $gte: number } } },
      ),

    /** With a write, which waits for a commit that is still under way. */
    settled: (id: string) =>
      rows.findOneAndUpdate({ _id: id }, { $inc: { locks: 1 } } as object, { upsert: true, returnDocument: 'after' }),

    revoke: (workers: string[]) =>
      rows.bulkWrite(
        workers.flatMap(fenceIdsOf).map((_id) => ({
          updateOne: { filter: { _id }, update: { $set: { revokedAt: clock.date() } }, upsert: true },
        })),
      ),
  };
}
