import type { Db } from 'mongodb';
import { clock } from '../model/clock.ts';
import type { PageRequest } from '../model/page.ts';
import type { Task } from '../model/task.ts';
import { IS_SET, Table } from './table.ts';
import type { Tx } from './transaction.ts';

const KEPT_SECONDS = 30 * 24 * 3600;

export function taskStore(db: Db) {
  const table = new Table<Task>(db, 'tasks', [
    { key: { account: 1 } },
    { key: { createdAt: 1, _id: 1 } },
    { key: { updatedAt: 1 }, expireAfterSeconds: KEPT_SECONDS },
    { key: { dueAt: 1 }, partialFilterExpression: { dueAt: IS_SET } },
  ]);
  const { rows } = table;

  return {
    table,

    insert: (task: Task, tx: Tx) => rows.insertOne(task, { session: tx }),

    /** Holds only if no one else has taken the same step. */
    advance: ({ _id, cursor }: Task, fields: Partial<Task>, tx: Tx) =>
      rows.findOneAndUpdate(
        { _id, cursor, status: 'running' },
        { $set: fields },
        { session: tx, returnDocument: 'after' },
      ),

    acrossAccounts: { list: (page: PageRequest) => table.page({}, page) },

    /** Gives one that is due to this worker alone, until `dueAt`. */
    take: (dueAt: Date) =>
      rows.findOneAndUpdate({ dueAt: { ...IS_SET, $lte: clock.date() } }, { $set: { dueAt } }, { sort: { dueAt: 1 } }),
  };
}
