import type { Db } from 'mongodb';
import { Table } from './table.ts';

interface Worker {
  _id: string;
  aliveUntil: Date;
}

/** The heartbeats of worker processes. One write keeps all of a worker's leases and claims. */
export function workerStore(db: Db) {
  const table = new Table<Worker>(db, 'workers');
  const { rows } = table;

  return {
    table,
    keepAlive: (id: string, aliveUntil: Date) =>
      rows.updateOne({ _id: id }, { $set: { aliveUntil } }, { upsert: true }),
    all: () => rows.find().toArray(),
    /** Holds only if it has not come back meanwhile. */
    removeDead: (worker: Worker) => rows.deleteOne(worker),
    remove: (id: string) => rows.deleteOne({ _id: id }),
  };
}
