import type { Db } from 'mongodb';
import { clock } from '../model/clock.ts';
import type { StoredImport } from '../model/import/baseline.ts';
import { Table } from './table.ts';
import type { Tx } from './transaction.ts';

/** What the last import left. An account's row has the account's key as its id. */
export function importStore(db: Db) {
  const table = new Table<StoredImport>(db, 'imports', [{ key: { account: 1 } }]);
  const { rows } = table;

  return {
    table,
    find: (id: string, tx?: Tx) => rows.findOne({ _id: id }, { session: tx }),
    save: (row: StoredImport, tx?: Tx) => rows.replaceOne({ _id: row._id }, row, { upsert: true, session: tx }),

    acrossAccounts: {
      all: () => rows.find(),
      reseal: ({ _id, sealed }: StoredImport, resealed: string) =>
        rows.updateOne({ _id, sealed }, { $set: { sealed: resealed } }),
    },
  };
}

/** The ids of the accounts that have switched. A mark outlasts its account, so that no import brings that back. */
export function moveStore(db: Db) {
  const table = new Table<{ _id: string; createdAt: Date }>(db, 'moves');
  const { rows } = table;

  return {
    table,
    has: async (id: string, tx?: Tx) => (await rows.findOne({ _id: id }, { session: tx })) !== null,

    /** Tells whether that changed anything. */
    async set(id: string, isMoved: boolean, tx: Tx): Promise<boolean> {
      if (!isMoved) return (await rows.deleteOne({ _id: id }, { session: tx })).deletedCount > 0;
      const mark = { $setOnInsert: { createdAt: clock.date() } };
      return (await rows.updateOne({ _id: id }, mark, { upsert: true, session: tx })).upsertedCount > 0;
    },
  };
}
