import type { Db } from 'mongodb';
import type { AccountKey } from '../model/ids.ts';
import type { Mail, MailItem } from '../model/mail.ts';
import { IS_SET, Table } from './table.ts';
import type { Tx } from './transaction.ts';

/** Longer than a mail is tried for, and than the daily cap looks back. */
const KEPT_SECONDS = 3 * 24 * 3600;

/** What accounts have yet to be mailed about. */
export function mailItemStore(db: Db) {
  const table = new Table<MailItem>(db, 'mail_items', [{ key: { account: 1 } }, { key: { heldUntil: 1 } }]);
  const { rows } = table;

  return {
    table,

    adding: ({ _id, ...item }: MailItem) => table.upsert(_id, { $set: item }),

    /** The accounts that have had no new item since `quietSince`, or that have one from `oldSince` or before. */
    accountsDue: (times: { now: Date; quietSince: Date; oldSince: Date }, limit: number) =>
      rows
        .aggregate<{ _id: AccountKey }>([
          { $match: { $or: [{ heldUntil: null }, { heldUntil: { $lte: times.now } }] } },
          { $group: { _id: '$account', first: { $min: '$createdAt' }, last: { $max: '$createdAt' } } },
          { $match: { $or: [{ last: { $lte: times.quietSince } }, { first: { $lte: times.oldSince } }] } },
          { $sort: { first: 1 } },
          { $limit: limit },
        ])
        .map(({ _id }) => _id)
        .toArray(),

    all: (account: AccountKey, tx: Tx) =>
      rows.find({ account }, { sort: { createdAt: 1, _id: 1 }, session: tx }).toArray(),

    hold: (account: AccountKey, heldUntil: Date, tx: Tx) =>
      rows.updateMany({ account }, { $set: { heldUntil } }, { session: tx }),

    removeAll: (account: AccountKey, tx: Tx) => rows.deleteMany({ account }, { session: tx }),
  };
}

export function mailStore(db: Db) {
  const table = new Table<Mail>(db, 'mails', [
    { key: { account: 1, createdAt: 1 } },
    { name: 'marked', key: { checkAt: 1 }, partialFilterExpression: { checkAt: IS_SET } },
    { key: { createdAt: 1 }, expireAfterSeconds: KEPT_SECONDS },
  ]);
  const { rows } = table;

  return {
    table,

    insert: (mail: Mail, tx: Tx) => rows.insertOne(mail, { session: tx }),

    /** Oldest first. */
    timesSince: (account: AccountKey, since: Date, tx: Tx) =>
      rows
        .find({ account, createdAt: { $gt: since } }, { sort: { createdAt: 1 }, session: tx })
        .map(({ createdAt }) => createdAt)
        .toArray(),

    findUnsent: (id: string) => rows.findOne({ _id: id, checkAt: IS_SET }),

    noteDoneFor: (id: string, addresses: string[]) =>
      rows.updateOne({ _id: id }, { $addToSet: { doneFor: { $each: addresses } } }),

    noteOver: (id: string) => rows.updateOne({ _id: id }, { $unset: { checkAt: true, doneFor: true } }),

    overdue: (now: Date, limit: number) =>
      rows.find({ checkAt: { ...IS_SET, $lte: now } }, { hint: 'marked', sort: { checkAt: 1 }, limit }).toArray(),

    postpone: (id: string, checkAt: Date) => rows.updateOne({ _id: id, checkAt: IS_SET }, { $set: { checkAt } }),
  };
}
