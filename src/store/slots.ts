import type { Db } from 'mongodb';
import { clock } from '../model/clock.ts';
import { Table } from './table.ts';

interface Slot {
  _id: string;
  /** The start of the last slot that was handed out, in milliseconds. */
  takenAt: number;
  wait: number;
  usedAt: Date;
}

/** Spaces an endpoint's attempts, or an account's, across all workers, by MongoDB's clock. */
export function slotStore(db: Db) {
  const table = new Table<Slot>(db, 'slots', [{ key: { usedAt: 1 }, expireAfterSeconds: 3600 }]);

  return {
    table,

    /** Those of the ids whose slots have been handed out beyond this moment. */
    async bookedAhead(ids: string[]): Promise<string[]> {
      const slots = await table.rows.find({ _id: { $in: ids }, takenAt: { $gt: clock.now() } }).toArray();
      return slots.map(({ _id }) => _id);
    },

    /** The wait until the next free slot. It is taken only if that is at most `mostWaitMs`. */
    async take(_id: string, spacingMs: number, mostWaitMs: number): Promise<number> {
      const now = { $toDouble: '$$NOW' };
      const next = { $add: [{ $ifNull: ['$takenAt', 0] }, spacingMs] };
      const takenAt = { $cond: [{ $lte: ['$wait', mostWaitMs] }, { $add: [now, '$wait'] }, '$takenAt'] };
      const slot = await table.rows.findOneAndUpdate(
        { _id },
        [{ $set: { wait: { $max: [0, { $subtract: [next, now] }] }, usedAt: '$$NOW' } }, { $set: { takenAt } }],
        // A slot matters for a second at most, so it need not wait for the disk.
        { upsert: true, returnDocument: 'after', writeConcern: { w: 1, journal: false } },
      );
      return slot?.wait ?? 0;
    },
  };
}
