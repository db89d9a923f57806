import type { Db } from 'mongodb';
import type { EventType } from '../model/event-type.ts';
import type { PageRequest } from '../model/page.ts';
import { Table } from './table.ts';
import type { Tx } from './transaction.ts';

/** The operator's catalogue, which all accounts share. */
export function eventTypeStore(db: Db) {
  const table = new Table<EventType>(db, 'event_types', [
    { key: { createdAt: -1, _id: -1 } },
    { key: { createdBy: 1, updatedAt: -1 } },
  ]);
  const { rows } = table;

  return {
    table,

    save: (eventType: EventType, tx: Tx) =>
      rows.replaceOne({ _id: eventType._id }, eventType, { upsert: true, session: tx }),
    find: (type: string, tx?: Tx) => rows.findOne({ _id: type }, { session: tx }),
    lastCreatedBy: (createdBy: string) => rows.findOne({ createdBy }, { sort: { updatedAt: -1 } }),
    list: (page: PageRequest) => table.page({}, page),
    all: () => rows.find({}, { sort: { _id: 1 } }).toArray(),
    /** In order of name. */
    listAfter: (name: string | undefined, limit: number, isAscending: boolean) =>
      rows
        .find(name ? { _id: { [isAscending ? '$gt' : '$lt']: name } } : {}, {
          limit,
          sort: { _id: isAscending ? 1 : -1 },
        })
        .toArray(),
    names: () => rows.distinct('_id', { archived: { $ne: true } }),
    remove: (type: string, tx: Tx) => rows.findOneAndDelete({ _id: type }, { session: tx }),
  };
}
