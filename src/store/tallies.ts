import type { Db } from 'mongodb';
import type { AccountKey } from '../model/ids.ts';
import { HOUR_MS, MINUTE_MS, type MinuteTally, type Tally } from '../model/tally.ts';
import { Table } from './table.ts';
import type { Tx, Write } from './transaction.ts';

const KEPT_SECONDS = 31 * 24 * 3600;

interface Hour extends Tally {
  _id: string;
  account: AccountKey;
  endpoint: string;
  hour: Date;
  minutes?: Record<string, Tally>;
}

/** Attempts counted by hour and minute, so that a chart costs the same however many there were. */
export function tallyStore(db: Db) {
  const table = new Table<Hour>(db, 'tallies', [
    { key: { account: 1, endpoint: 1, hour: 1 } },
    { key: { hour: 1 }, expireAfterSeconds: KEPT_SECONDS },
  ]);

  /** One write for each endpoint and hour. */
  function adding(tallies: MinuteTally[]): Write[] {
    const hours = new Map<
      string,
      { $setOnInsert: object; $inc: Record<string, number>; $max: Record<string, number> }
    >();
    for (const { account, endpoint, minute, maxMs, ...counts } of tallies) {
      const hour = minute - (minute % HOUR_MS);
      const id = `${account}${endpoint}:${hour}`;
      const update = hours.get(id) ?? { $setOnInsert: { account, endpoint, hour: new Date(hour) }, $inc: {}, $max: {} };
      hours.set(id, update);
      for (const at of ['', `minutes.${(minute - hour) / MINUTE_MS}.`]) {
        for (const [name, count] of Object.entries(counts))
          update.$inc[at + name] = (update.$inc[at + name] ?? 0) + count;
        update.$max[`${at}maxMs`] = Math.max(update.$max[`${at}maxMs`] ?? 0, maxMs);
      }
    }
    return [...hours].map(([id, update]) => table.upsert(id, update));
  }

  return {
    table,

    adding,

    /** Tallies by the time at which their minute or hour starts. */
    async since(
      account: AccountKey,
      endpoint: string,
      since: number,
      byMinute: boolean,
      tx: Tx,
    ): Promise<[number, Tally][]> {
      const filter = { account, endpoint, hour: { $gt: new Date(since - HOUR_MS) } };
      const hours = await table.rows
        .find(filter, { projection: byMinute ? {} : { minutes: 0 }, session: tx })
        .toArray();
      if (!byMinute) return hours.map((tally) => [tally.hour.getTime(), tally]);
      return hours.flatMap(({ hour, minutes = {} }) =>
        Object.entries(minutes).map(([minute, tally]): [number, Tally] => [
          hour.getTime() + Number(minute) * MINUTE_MS,
          tally,
        ]),
      );
    },
  };
}
