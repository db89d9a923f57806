import type { Db } from 'mongodb';
import type { EventType } from '../model/account.ts';
import type { PageRequest } from '../model/page.ts';
import { Table } from './table.ts';

/** The operator's catalogue, which all accounts share. */
export function eventTypeStore(db: Db) {
  const table = new Table<EventType>(db, 'event_types', [{ key: { createdAt: -1, _id: -1 } }]);
  const { rows } = table;

  return {
    table,

    /** With `createOnly`, a type that exists is left as it is. */
    async put(type: string, entry: Pick<EventType, 'description' | 'example'>, createOnly = false) {
      const createdAt = new Date();
      const update = createOnly
        ? { $setOnInsert: { ...entry, createdAt } }
        : { $set: entry, $setOnInsert: { createdAt } };
      const before = await rows.findOneAndUpdate({ _id: type }, update, { upsert: true });
      const eventType: EventType = before && createOnly ? before : { _id: type, createdAt, ...before, ...entry };
      return { eventType, created: !before };
    },

    find: (type: string) => rows.findOne({ _id: type }),
    list: (page: PageRequest) => table.page({}, page),
    remove: (type: string) => rows.findOneAndDelete({ _id: type }),
  };
}
