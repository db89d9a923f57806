import type { Db } from 'mongodb';
import { clock } from '../model/clock.ts';
import { type OperatorKey, type Scope, withGrantedScopes } from '../model/operator-key.ts';
import type { PageRequest } from '../model/page.ts';
import { Table } from './table.ts';
import type { Tx } from './transaction.ts';

export function operatorKeyStore(db: Db) {
  const table = new Table<OperatorKey>(db, 'operator_keys', [
    { key: { hash: 1 }, unique: true },
    { key: { createdAt: -1, _id: -1 } },
    { key: { expiresAt: 1 }, expireAfterSeconds: 0, partialFilterExpression: { subject: { $exists: true } } },
  ]);
  const { rows } = table;

  return {
    table,
    insert: (key: OperatorKey, tx: Tx) => rows.insertOne(key, { session: tx }),
    withHashes: (hashes: string[]) =>
      rows
        .find({ hash: { $in: hashes } })
        .map(withGrantedScopes)
        .toArray(),
    withScopes: (scopes: Scope[]) => rows.find({ scopes: { $in: scopes } }).toArray(),
    async list(page: PageRequest) {
      const found = await table.page({}, page);
      return { ...found, rows: found.rows.map(withGrantedScopes) };
    },
    noteUse: (id: string) => rows.updateOne({ _id: id }, { $max: { lastUsedAt: clock.date() } }),
    remove: (id: string, tx: Tx) => rows.findOneAndDelete({ _id: id }, { session: tx }),
  };
}
