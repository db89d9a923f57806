import type { Db } from 'mongodb';
import { type AccountKey, randomHex } from '../model/ids.ts';
import type { MinuteTally } from '../model/tally.ts';
import { Table } from './table.ts';
import { talliesOf } from './tally-filter.ts';
import type { Tx } from './transaction.ts';

const KEPT_SECONDS = 31 * 24 * 3600;
const PAGE_LENGTH = 200;

export interface TallyPage {
  _id: string;
  /** How long a time each of its tallies covers. */
  spanMs: number;
  /** When the last of those times ends. */
  until: Date;
  tallies: MinuteTally[];
}

/** The charts' counts. Many endpoints share each row, so a quiet one costs no write of its own. */
export function tallyPageStore(db: Db) {
  const table = new Table<TallyPage>(db, 'tally_pages', [
    { name: 'by_endpoint', key: { 'tallies.account': 1, 'tallies.endpoint': 1, until: 1 } },
    { name: 'by_age', key: { spanMs: 1, until: 1 } },
    { key: { until: 1 }, expireAfterSeconds: KEPT_SECONDS },
  ]);
  const { rows } = table;

  return {
    table,

    /** Sorted, so that each endpoint's are in few rows. */
    adding(tallies: MinuteTally[], spanMs: number) {
      const keyOf = ({ account, endpoint }: MinuteTally) => account + endpoint;
      const sorted = tallies.toSorted(
        (one, other) => Number(keyOf(one) > keyOf(other)) - Number(keyOf(one) < keyOf(other)),
      );
      return Array.from({ length: Math.ceil(sorted.length / PAGE_LENGTH) }, (_, index) => {
        const some = sorted.slice(index * PAGE_LENGTH, (index + 1) * PAGE_LENGTH);
        const until = new Date(Math.max(...some.map(({ minute }) => minute)) + spanMs);
        return table.insertion({ _id: randomHex(24), spanMs, until, tallies: some });
      });
    },

    olderThan: (spanMs: number, time: Date, tx?: Tx) =>
      rows.find({ spanMs, until: { $lte: time } }, { hint: 'by_age', sort: { until: 1 }, batchSize: 50, session: tx }),

    /** An empty `endpoint` stands for the whole account. */
    async of(account: AccountKey, endpoint: string, since: number, tx: Tx): Promise<MinuteTally[]> {
      const filter = { tallies: { $elemMatch: { account, endpoint } }, until: { $gt: new Date(since) } };
      const options = { hint: 'by_endpoint', projection: talliesOf({ account, endpoint }), session: tx };
      return (await rows.find(filter, options).toArray()).flatMap(({ tallies }) => tallies);
    },

    erase: (account: AccountKey) =>
      rows.updateMany({ 'tallies.account': account }, { $pull: { tallies: { account } } }),
  };
}
