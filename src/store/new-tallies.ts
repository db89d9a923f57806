import type { Db } from 'mongodb';
import { clock } from '../model/clock.ts';
import { type AccountKey, randomHex, sortable } from '../model/ids.ts';
import type { MinuteTally } from '../model/tally.ts';
import { Table } from './table.ts';
import { talliesOf } from './tally-filter.ts';
import type { Tx } from './transaction.ts';

export interface NewTallies {
  _id: string;
  tallies: MinuteTally[];
}

/**
 * Counts that are not in pages yet. Each write to the log adds one row here, whatever the number of
 * endpoints in it, so that the charts agree with the log after any crash.
 */
export function newTallyStore(db: Db) {
  const table = new Table<NewTallies>(db, 'new_tallies', [{ key: { 'tallies.account': 1 } }]);
  const { rows } = table;

  return {
    table,

    /** Ids follow time. */
    newId: (time = clock.now()) => `${sortable(time)}${randomHex(12)}`,

    oldestFirst: (tx: Tx) => rows.find({}, { sort: { _id: 1 }, batchSize: 200, session: tx }),

    /** Without an endpoint, those of all the account's endpoints. */
    async of(account: AccountKey, endpoint: string, tx: Tx): Promise<MinuteTally[]> {
      const projection = talliesOf({ account, ...(endpoint && { endpoint }) });
      const found = await rows.find({ 'tallies.account': account }, { projection, session: tx }).toArray();
      return found.flatMap(({ tallies }) => tallies);
    },

    erase: (account: AccountKey) =>
      rows.updateMany({ 'tallies.account': account }, { $pull: { tallies: { account } } }),
  };
}
