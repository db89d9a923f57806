import type { Db } from 'mongodb';
import type { Action, AuditEntry } from '../model/audit.ts';
import type { AccountKey } from '../model/ids.ts';
import type { Span } from '../model/instant.ts';
import type { PageRequest } from '../model/page.ts';
import { NEWEST_FIRST, Table } from './table.ts';
import type { Tx } from './transaction.ts';

const KEPT_SECONDS = 400 * 24 * 3600;
const IN_ORDER = { createdAt: 1, _id: 1 } as const;
const FORGET_CHUNK = 250;
/** `accountValues` puts it last, so it stands first only when it stands alone. */
const ONLY_METADATA = { action: 'account.updated', new: /^\{"metadata":/ } as const;

interface Selection extends Span, PageRequest {
  objectId?: string | undefined;
  keyId?: string | undefined;
  action?: Action | undefined;
  /** Leave out changes to nothing but an account's `metadata`. */
  forCustomer?: boolean;
}

const among = (entries: AuditEntry[]) => ({ _id: { $in: entries.map(({ _id }) => _id) } });

/** It has no way to change what an entry says, except to forget a deleted account's data. */
export function auditStore(db: Db) {
  const table = new Table<AuditEntry>(db, 'audit_log', [
    { name: 'by_account', key: { account: 1, ...IN_ORDER } },
    { name: 'by_object', key: { objectId: 1, ...IN_ORDER } },
    { name: 'by_key', key: { keyId: 1, ...IN_ORDER } },
    { name: 'by_action', key: { action: 1, ...IN_ORDER } },
    { name: 'all', key: IN_ORDER },
    { name: 'unrelayed', key: { unrelayed: 1, ...IN_ORDER }, partialFilterExpression: { unrelayed: true } },
    { key: { createdAt: 1 }, expireAfterSeconds: KEPT_SECONDS },
  ]);

  return {
    table,

    insert: (entry: AuditEntry, tx?: Tx) => table.rows.insertOne(entry, { session: tx }),

    unrelayed: (limit: number) =>
      table.rows.find({ unrelayed: true }, { hint: 'unrelayed', sort: IN_ORDER, limit }).toArray(),

    noteRelayed: (entries: AuditEntry[]) => table.rows.updateMany(among(entries), { $unset: { unrelayed: '' } }),

    /** Keeps who did what and when, but no value, and nothing of the customer's own people. Tells if there may be more. */
    async forgetChunk(account: AccountKey): Promise<boolean> {
      const entries = await table.rows.find({ account }, { projection: { _id: 1 }, limit: FORGET_CHUNK }).toArray();
      if (entries.length === 0) return false;
      const theirs = { ...among(entries), isOperator: false };
      await table.rows.updateMany(theirs, { $set: { keyName: '' }, $unset: { actor: '', address: '' } });
      await table.rows.updateMany(among(entries), { $set: { account: null, old: null, new: null } });
      return entries.length === FORGET_CHUNK;
    },

    /** The changes to which events an endpoint takes, newest first. A few others may be among them. */
    subscriptionChanges: (objectId: string, since: Date) =>
      table.rows
        .find({ objectId, createdAt: { $gte: since }, action: 'endpoint.updated', old: /"(events|filter|channels)":/ })
        .hint('by_object')
        .sort(NEWEST_FIRST)
        .project<Pick<AuditEntry, 'createdAt' | 'old'>>({ createdAt: 1, old: 1 })
        .toArray(),

    list(account: AccountKey | 'all', { objectId, keyId, action, forCustomer, ...page }: Selection) {
      const across = keyId ? 'by_key' : action ? 'by_action' : 'all';
      const hint = objectId ? 'by_object' : account === 'all' ? across : 'by_account';
      const filter = { account: account === 'all' ? undefined : account, objectId, keyId, action };
      return table.page({ ...filter, ...(forCustomer && { $nor: [ONLY_METADATA] }) }, page, { hint });
    },
  };
}
