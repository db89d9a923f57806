import type { Db } from 'mongodb';
import { clock } from '../model/clock.ts';
import type { AccountKey } from '../model/ids.ts';
import { Table } from './table.ts';
import type { Tx } from './transaction.ts';

interface AppliedSignal {
  /** The id of the workflow's first run, a colon, and the signal's number in the workflow's life. */
  _id: string;
  account: AccountKey;
  /** The workflow run that applied it. */
  run: string;
  /** The oldest rows lack these two. */
  endpoint?: string;
  appliedAt?: Date;
  /** It has passed its retention, and stays to answer for the earlier signals of its workflow. */
  kept?: true;
}

const PRUNE_CHUNK = 1000;

const numberOf = (id: string) => Number(id.slice(id.lastIndexOf(':') + 1));
const byNumber = (one: AppliedSignal, other: AppliedSignal) => numberOf(one._id) - numberOf(other._id);
const workflowOf = (id: string) => id.slice(0, id.lastIndexOf(':'));
/** A semicolon is the character after a colon. */
const ofWorkflow = (workflow: string) => ({ _id: { $gt: `${workflow}:`, $lt: `${workflow};` } });

/**
 * The pause and resume signals that have taken effect, so that none does twice. A reset can play a signal of any age
 * again, so age alone removes nothing. But a workflow applies its signals in order, so a later one answers for the rest.
 */
export function signalStore(db: Db) {
  const table = new Table<AppliedSignal>(db, 'signals', [
    { key: { account: 1 } },
    { name: 'by_age', key: { kept: 1, appliedAt: 1 } },
  ]);
  const { rows } = table;

  return {
    table,

    /** The signal's own row, or else the next of its workflow. */
    async find(account: AccountKey, id: string, tx?: Tx): Promise<AppliedSignal | undefined> {
      const all = await rows.find({ ...ofWorkflow(workflowOf(id)), account }, { hint: '_id_', session: tx }).toArray();
      return all.sort(byNumber).find(({ _id }) => numberOf(_id) >= numberOf(id));
    },

    save: (signal: Pick<AppliedSignal, '_id' | 'account' | 'run'> & { endpoint: string }, tx: Tx) =>
      rows.replaceOne({ _id: signal._id }, { ...signal, appliedAt: clock.date() }, { upsert: true, session: tx }),

    /** Starts the retention of the rows that have no time. */
    dateUndated: () =>
      rows.updateMany(
        { kept: { $exists: false }, appliedAt: { $exists: false } },
        { $set: { appliedAt: clock.date() } },
        { hint: 'by_age' },
      ),

    /** Of the expired signals of some workflows, leaves each one's last. Tells whether there may be more. */
    async pruneChunk(before: Date): Promise<boolean> {
      const expired = { appliedAt: { $lt: before } };
      const due = await rows
        .find({ kept: { $exists: false }, ...expired }, { hint: 'by_age', limit: PRUNE_CHUNK })
        .toArray();
      for (const workflow of new Set(due.map(({ _id }) => workflowOf(_id)))) {
        const all = await rows.find({ ...ofWorkflow(workflow), ...expired }, { hint: '_id_' }).toArray();
        const ids = all.sort(byNumber).map(({ _id }) => _id);
        await rows.deleteMany({ _id: { $in: ids.slice(0, -1) }, ...expired });
        await rows.updateOne({ _id: { $in: ids.slice(-1) }, ...expired }, { $set: { kept: true } });
      }
      return due.length === PRUNE_CHUNK;
    },

    /** For an endpoint that is gone, to which a repeated signal can do nothing. */
    removeAll: (account: AccountKey, endpoint: string, tx: Tx) =>
      rows.deleteMany({ account, endpoint }, { session: tx }),
  };
}
