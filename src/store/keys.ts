import type { Db } from 'mongodb';
import type { ApiKey } from '../model/account.ts';
import { clock } from '../model/clock.ts';
import type { AccountKey } from '../model/ids.ts';
import type { PageRequest } from '../model/page.ts';
import { IS_SET, Table } from './table.ts';
import type { Tx } from './transaction.ts';

export interface SessionsToEnd {
  actors?: string[] | undefined;
  at?: Date | undefined;
}

export function keyStore(db: Db) {
  const table = new Table<ApiKey>(db, 'keys', [
    { key: { hash: 1 }, unique: true },
    { key: { account: 1, expiresAt: 1, createdAt: -1, _id: -1 } },
    { key: { expiresAt: 1 }, expireAfterSeconds: 0 },
    { key: { 'madeBy.id': 1 }, sparse: true },
    { key: { 'link.hash': 1 }, sparse: true },
  ]);
  const { rows } = table;
  // MongoDB removes expired rows only once a minute.
  const openSessions = (account: AccountKey) => ({ account, expiresAt: { $gt: clock.date() } });

  return {
    table,
    insert: (key: ApiKey, tx: Tx) => rows.insertOne(key, { session: tx }),
    withHashes: (hashes: string[]) => rows.find({ hash: { $in: hashes } }).toArray(),
    /** Gives the session as it was. Of two calls at once, only one finds it. */
    takeLink: (hash: string) =>
      rows.findOneAndUpdate(
        { 'link.hash': hash, expiresAt: { $gt: clock.date() } },
        { $unset: { link: true }, $set: { linkOpenedAt: clock.date() } },
      ),
    list: (account: AccountKey, page: PageRequest) => table.page({ account, expiresAt: null }, page),
    listSessions: (account: AccountKey, page: PageRequest) => table.page(openSessions(account), page),
    removeSession: (account: AccountKey, id: string, tx: Tx) =>
      rows.findOneAndDelete({ _id: id, account, expiresAt: IS_SET }, { session: tx }),
    /** Ends them now, or has them end at `at`. Gives how many. */
    async endSessions(account: AccountKey, { actors, at }: SessionsToEnd, tx: Tx): Promise<number> {
      const filter = { ...openSessions(account), actor: actors && { $in: actors } };
      if (!at) return (await rows.deleteMany(filter, { session: tx })).deletedCount;
      return (await rows.updateMany(filter, { $min: { expiresAt: at } }, { session: tx })).matchedCount;
    },
    removeMadeBy: (operatorKeyId: string) => rows.deleteMany({ 'madeBy.id': operatorKeyId }),
    remove: (account: AccountKey, id: string, tx: Tx) => rows.findOneAndDelete({ _id: id, account }, { session: tx }),
    removeAll: (account: AccountKey, tx: Tx) => rows.deleteMany({ account }, { session: tx }),
  };
}
