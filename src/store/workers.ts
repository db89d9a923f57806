import type { Db } from 'mongodb';
import { clock } from '../model/clock.ts';
import type { LiveWorker, Owners } from '../model/partitions.ts';
import { Table } from './table.ts';

export interface Worker extends LiveWorker {
  aliveUntil: Date;
}

/** The heartbeats of worker processes. One write keeps all of a worker's partitions and claims. */
export function workerStore(db: Db) {
  const table = new Table<Worker>(db, 'workers');
  const { rows } = table;

  return {
    table,
    add: (worker: Worker) => rows.replaceOne({ _id: worker._id }, worker, { upsert: true }),
    /** False if the others have taken it for dead. It can then only come back under a new id. */
    keepAlive: async (worker: Worker) => (await rows.replaceOne({ _id: worker._id }, worker)).matchedCount === 1,
    all: () => rows.find().toArray(),
    /** Holds only if it has not come back meanwhile. */
    removeDead: ({ _id, aliveUntil }: Worker) => rows.deleteOne({ _id, aliveUntil }),
    remove: (id: string) => rows.deleteOne({ _id: id }),
    countAlive: () => rows.countDocuments({ aliveUntil: { $gt: clock.date() } }),
  };
}

export interface PartitionTable {
  _id: string;
  version: number;
  owners: Owners;
}

const ONLY = { _id: 'partitions' };

/** One row says who owns every partition. It changes only when workers come or go. */
export function partitionStore(db: Db) {
  const table = new Table<PartitionTable>(db, 'partitions');
  const { rows } = table;

  return {
    table,

    read: async () => (await rows.findOne(ONLY)) ?? { ...ONLY, version: 0, owners: [] },

    /** Has every worker look at once at who should own what. */
    touch: () => rows.updateOne(ONLY, { $inc: { version: 1 }, $setOnInsert: { owners: [] } }, { upsert: true }),

    /** Holds only if the row is as it was read. */
    async change({ version }: PartitionTable, owners: Owners): Promise<boolean> {
      const update = { $set: { owners }, $inc: { version: 1 } };
      return (await rows.updateOne({ ...ONLY, version }, update)).matchedCount === 1;
    },
  };
}
