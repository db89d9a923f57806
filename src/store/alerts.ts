import type { Db } from 'mongodb';
import type { Alert } from '../model/alert.ts';
import type { AccountKey } from '../model/ids.ts';
import type { PageRequest } from '../model/page.ts';
import { NEWEST_FIRST, Table } from './table.ts';
import { readingIn, type Tx } from './transaction.ts';

export function alertStore(db: Db) {
  const table = new Table<Alert>(db, 'alerts', [{ key: { account: 1, createdAt: -1, _id: -1 } }]);
  const { rows } = table;

  return {
    table,
    find: (account: AccountKey, id: string, tx?: Tx) => rows.findOne({ _id: id, account }, { session: tx }),
    all: (account: AccountKey, tx?: Tx) => rows.find({ account }, { sort: NEWEST_FIRST, session: tx }).toArray(),
    list: (account: AccountKey, page: PageRequest) => table.page({ account }, page),
    count: (account: AccountKey, tx: Tx, endpoint?: string) =>
      rows.countDocuments({ account, endpoint }, { session: tx }),
    /** Without `endpoint`, of all the account's alerts. */
    ids: (account: AccountKey, endpoint: string | undefined, tx?: Tx) =>
      rows.distinct('_id', { account, endpoint }, readingIn(tx)),
    save: (alert: Alert, tx: Tx) => rows.replaceOne({ _id: alert._id }, alert, { upsert: true, session: tx }),
    remove: (account: AccountKey, id: string, tx: Tx) => rows.deleteOne({ _id: id, account }, { session: tx }),
  };
}
