import type { Db } from 'mongodb';
import { clock } from '../model/clock.ts';
import { randomHex } from '../model/ids.ts';
import { INSTALLATION, type Installation } from '../model/installation.ts';
import { Table } from './table.ts';
import { readingIn, type Tx } from './transaction.ts';

export const SCHEMA_VERSION = 2;

const ONLY = { _id: INSTALLATION };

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

    read: async (tx?: Tx) => (await rows.findOne(ONLY, readingIn(tx))) as Installation,

    change: (fields: Partial<Installation>) => rows.updateOne(ONLY, { $set: fields }),

    /** Tells whether that changed anything. A second pause keeps the time of the first. */
    async switchSending(sendingPausedAt: Date | null, tx: Tx): Promise<boolean> {
      const otherwise = { ...ONLY, sendingPausedAt: sendingPausedAt ? null : { $ne: null } };
      return (await rows.updateOne(otherwise, { $set: { sendingPausedAt } }, { session: tx })).matchedCount === 1;
    },

    sendingPausedAt: async () => (await rows.findOne(ONLY))?.sendingPausedAt ?? null,

    noteCustomer: () => rows.updateOne(ONLY, { $set: { hasCustomers: true } }),

    isSlow: async () => Number((await rows.findOne(ONLY))?.slowUntil) > clock.now(),

    noteSlow: (slowUntil: Date) => rows.updateOne(ONLY, { $max: { slowUntil } }),

    /** Stores `first` unless there is one already. */
    async hashKey(first: string): Promise<string> {
      await rows.updateOne({ ...ONLY, sealedHashKey: { $exists: false } }, { $set: { sealedHashKey: first } });
      return (await rows.findOne(ONLY))?.sealedHashKey as string;
    },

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
