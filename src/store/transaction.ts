import { setTimeout as sleep } from 'node:timers/promises';
import {
  type AnyClientBulkWriteModel,
  type ClientSession,
  type Document,
  MongoBulkWriteError,
  type MongoClient,
  MongoClientBulkWriteError,
  MongoError,
  MongoNetworkError,
  MongoServerError,
  MongoSystemError,
} from 'mongodb';
import pLimit from 'p-limit';

export type Tx = ClientSession;
/** A write to any collection, to be sent with others in one round trip. An update says how many rows it must match. */
export type Write = AnyClientBulkWriteModel<Document> & { mustMatch?: number };

/** A conditional write found that its condition no longer held. The transaction changed nothing. */
export class Superseded extends Error {
  override name = 'Superseded';
}

/** A transaction waited too long for its turn. It changed nothing. */
class Crowded extends Error {
  override name = 'Crowded';
}

/** Fewer than the connections. Otherwise each step would queue behind all others, until they looked abandoned. */
const MOST_OPEN = 16;
const MOST_WAIT_MS = 20_000;
const PATIENCE_MS = 10_000;
const ABANDONED_AFTER_MICROS = 3_000_000;
const DUPLICATE_KEY = 11_000;
/** Network, start-up, shutdown, step-down, interruption and write concern errors. */
const PASSING_CODES = new Set([
  6, 7, 50, 64, 89, 91, 112, 133, 134, 189, 251, 262, 9001, 10_107, 11_600, 11_601, 11_602, 13_435, 13_436,
]);
/** A socket that breaks in the middle of a write gives its own error, which the driver passes on as it is. */
const SOCKET_CODES = new Set(['EPIPE', 'ECONNRESET', 'ETIMEDOUT', 'EHOSTUNREACH', 'ENETUNREACH']);

const hasLabel = (error: unknown, label: string) => error instanceof MongoError && error.hasErrorLabel(label);

/** The server's codes: a bulk write has one for each write that failed, and for its write concern. */
function codesOf(error: unknown): number[] {
  if (!(error instanceof MongoServerError)) return [];
  const inside =
    error instanceof MongoClientBulkWriteError ? [...error.writeErrors.values(), ...error.writeConcernErrors] : [];
  return [error, ...inside].map(({ code }) => Number(code));
}

export const isDuplicateKey = (error: unknown) => codesOf(error).includes(DUPLICATE_KEY);

/** A bulk write's error lacks the labels of the one inside. A network error has them itself, and its cause has none. */
export function throwCause(error: unknown): never {
  throw error instanceof MongoClientBulkWriteError ? (error.cause ?? error) : error;
}

/** Storage is away or busy, and the same call may work later. */
export const isUnavailable = (error: unknown): boolean =>
  SOCKET_CODES.has(String((error as NodeJS.ErrnoException | undefined)?.code)) ||
  (error instanceof MongoBulkWriteError && isUnavailable(error.errorResponse)) ||
  error instanceof Crowded ||
  error instanceof MongoNetworkError ||
  error instanceof MongoSystemError ||
  (error instanceof MongoError && error.errorLabels.length > 0) ||
  codesOf(error).some((code) => PASSING_CODES.has(code));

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
      const result = await work(tx);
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
    async transaction<T>(work: (tx: Tx) => Promise<T>): Promise<T> {
      const askedAt = performance.now();
      const tx = client.startSession({ causalConsistency: false });
      try {
        for (let tries = 1; ; tries++) {
          try {
            return await inTurn(() => tryOnce(work, tx, askedAt));
          } catch (error) {
            if (!hasLabel(error, 'TransientTransactionError') || performance.now() - askedAt > PATIENCE_MS) throw error;
            await sleep(Math.random() * Math.min(4 * tries, 40));
          }
        }
      } finally {
        await tx.endSession();
      }
    },

    /** Every update among the writes is a condition: if one matches too little, this throws. */
    async writeAll(writes: Write[], tx: Tx): Promise<void> {
      const { matchedCount } = await client.bulkWrite(writes, { session: tx }).catch(throwCause);
      const conditions = writes.reduce((sum, { mustMatch = 0 }) => sum + mustMatch, 0);
      if (matchedCount < conditions) throw new Superseded();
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
