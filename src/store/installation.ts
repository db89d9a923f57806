import type { Db } from 'mongodb';
import { clock } from '../model/clock.ts';
import { randomHex } from '../model/ids.ts';
import { Table } from './table.ts';

export const SCHEMA_VERSION = 1;

export interface Installation {
  _id: string;
  schemaVersion: number;
  /** Names the task queues, so that two databases can share a Temporal namespace. */
  id: string;
  /** The encryption keys under which anything may be sealed. */
  keyIds: string[];
  /** Whether an account besides the built-in ones was ever created. */
  hasCustomers?: true;
  /** Until then, some process takes its reads to stay good for longer. */
  slowUntil?: Date;
  /** When retention is to run next. */
  pruneAt: Date;
}

const ONLY = { _id: 'installation' };

export function installationStore(db: Db) {
  const table = new Table<Installation>(db, 'installation');
  const { rows } = table;

  return {
    table,

    async open(keyId: string): Promise<Installation> {
      const first = { schemaVersion: SCHEMA_VERSION, id: randomHex(12), keyIds: [keyId], pruneAt: new Date(0) };
      return (await rows.findOneAndUpdate(
        ONLY,
        { $setOnInsert: first },
        { upsert: true, returnDocument: 'after' },
      )) as Installation;
    },

    hasCustomers: async () => Boolean((await rows.findOne(ONLY))?.hasCustomers),

    noteCustomer: () => rows.updateOne(ONLY, { $set: { hasCustomers: true } }),

    isSlow: async () => Number((await rows.findOne(ONLY))?.slowUntil) > clock.now(),

    noteSlow: (slowUntil: Date) => rows.updateOne(ONLY, { $max: { slowUntil } }),

    addKey: (keyId: string) => rows.updateOne(ONLY, { $addToSet: { keyIds: keyId } }),

    keepOnlyKey: (keyId: string) => rows.updateOne(ONLY, { $set: { keyIds: [keyId] } }),

    /** Gives one worker in each interval the turn to prune. A longer interval set earlier is not waited out. */
    async takePruneTurn(intervalMs: number): Promise<boolean> {
      const now = clock.date();
      const pruneAt = new Date(now.getTime() + intervalMs);
      const due = { ...ONLY, $or: [{ pruneAt: { $lte: now } }, { pruneAt: { $gt: pruneAt } }] };
      return (await rows.updateOne(due, { $set: { pruneAt } })).matchedCount === 1;
    },
  };
}
