import { setTimeout as sleep } from 'node:timers/promises';
import type { AnyClientBulkWriteModel, ClientSession, Document, MongoClient, Timestamp } from 'mongodb';
import pLimit from 'p-limit';
import type { CommitTime } from '../model/news.ts';
import { Crowded, hasLabel, isWriteConflict, throwCause, wasInterrupted } from './errors.ts';

export type Tx = ClientSession;
/** A write to any collection, to be sent with others in one round trip. An update says how many rows it must match. */
export type Write = AnyClientBulkWriteModel<Document> & { mustMatch?: number };

/** Options for a read that may be part of `atOneInstant`. The driver would let the client's read concern win. */
export const readingIn = (session: Tx | undefined): { session: Tx | undefined; readConcern?: 'snapshot' } =>
  session?.snapshotEnabled ? { session, readConcern: 'snapshot' } : { session };

/** A conditional write found that its condition no longer held. The transaction changed nothing. */
export class Superseded extends Error {
  override name = 'Superseded';
}

/** Fewer than the connections. Otherwise each step would queue behind all others, until they looked abandoned. */
const MOST_OPEN = 16;
const MOST_WAIT_MS = 20_000;
const PATIENCE_MS = 10_000;
const ABANDONED_AFTER_MICROS = 3_000_000;

export function transactions(client: MongoClient, appName: string) {
  const inTurn = pLimit(MOST_OPEN);

  async function commit(tx: Tx): Promise<void> {
    const deadline = performance.now() + PATIENCE_MS;
    for (;;) {
      try {
        return await tx.commitTransaction();
      } catch (error) {
        // It may have committed, so only the commit may be tried again.
        if (!hasLabel(error, 'UnknownTransactionCommitResult') || performance.now() > deadline) throw error;
        await sleep(50);
      }
    }
  }

  async function tryOnce<T>(work: (tx: Tx) => Promise<T>, tx: Tx, askedAt: number): Promise<T> {
    if (performance.now() - askedAt > MOST_WAIT_MS) throw new Crowded('Too many transactions are waiting.');
    tx.startTransaction();
    try {
      const result = await work(tx).catch((error) => {
        // Nothing was committed, so it is as safe to try again as after a conflict.
        if (wasInterrupted(error)) error.addErrorLabel('TransientTransactionError');
        throw error;
      });
      await commit(tx);
      return result;
    } finally {
      if (tx.inTransaction()) await tx.abortTransaction();
    }
  }

  return {
    /**
     * Runs `work` in a transaction, again after a conflict. The driver's own helper keeps trying for two minutes
     * and backs off so far that a busy publisher in another process would starve it.
     */
    async transaction<T>(work: (tx: Tx) => Promise<T>, { retriesConflicts = true } = {}): Promise<T> {
      const askedAt = performance.now();
      const tx = client.startSession({ causalConsistency: false });
      try {
        for (let tries = 1; ; tries++) {
          try {
            return await inTurn(() => tryOnce(work, tx, askedAt));
          } catch (error) {
            if (!hasLabel(error, 'TransientTransactionError') || performance.now() - askedAt > PATIENCE_MS) throw error;
            if (!retriesConflicts && isWriteConflict(error)) throw error;
            await sleep(Math.random() * Math.min(4 * tries, 40));
          }
        }
      } finally {
        await tx.endSession();
      }
    },

    /** Runs reads that all see the data as it was at the first. Unlike a transaction's, they may run side by side. */
    atOneInstant: <T>(read: (instant: Tx) => Promise<T>) => client.withSession({ snapshot: true }, read),

    /** Of the snapshot that `atOneInstant` reads, once it has made its first read. */
    timeOf: (instant: Tx): CommitTime => (instant as Tx & { snapshotTime: Timestamp }).snapshotTime.toBigInt(),

    /** Every update among the writes is a condition: if one matches too little, this throws. */
    async writeAll(writes: Write[], tx: Tx): Promise<void> {
      if (writes.length === 0) return;
      const { matchedCount } = await client.bulkWrite(writes, { session: tx }).catch(throwCause);
      const conditions = writes.reduce((sum, { mustMatch = 0 }) => sum + mustMatch, 0);
      if (matchedCount < conditions) throw new Superseded();
    },

    /** Outside a transaction, in one round trip. Tells for each update whether it matched a row. */
    async writeEach(writes: Write[]): Promise<boolean[]> {
      const { updateResults } = await client.bulkWrite(writes, { verboseResults: true }).catch(throwCause);
      return writes.map((_, index) => updateResults?.get(index)?.matchedCount === 1);
    },

    /**
     * A process that is killed or frozen in a transaction keeps its locks for over a minute, and with them an
     * account's publishing. Ours never idle for seconds, so any that does is ended. That needs no privilege.
     */
    async endAbandonedTransactions(): Promise<void> {
      const admin = client.db('admin');
      const idle = { appName, active: false, 'transaction.timeInactiveMicros': { $gt: ABANDONED_AFTER_MICROS } };
      const abandoned = await admin
        .aggregate([{ $currentOp: {} }, { $match: idle }, { $project: { lsid: 1 } }], {
          readConcern: 'local',
          promoteBuffers: false,
        })
        .toArray();
      if (abandoned.length > 0) await admin.command({ killSessions: abandoned.map(({ lsid }) => ({ id: lsid.id })) });
    },
  };
}
