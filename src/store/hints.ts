import { type Db, MongoServerError } from 'mongodb';
import type { Hint } from '../model/hint.ts';
import { randomHex } from '../model/ids.ts';

const KEPT_BYTES = 1024 * 1024;
const NAMESPACE_EXISTS = 48;
/** Well within the socket's timeout. */
const AWAIT_MS = 10_000;

interface Row {
  _id: string;
  sender: string;
  hints: Hint[];
}

/** Carries hints between processes, in a small capped collection that workers follow. Nothing here need be durable. */
export function hintStore(db: Db) {
  const rows = db.collection<Row>('hints', { readConcern: { level: 'local' } });

  return {
    create: () =>
      db.createCollection('hints', { capped: true, size: KEPT_BYTES }).catch((error) => {
        if (!(error instanceof MongoServerError && error.code === NAMESPACE_EXISTS)) throw error;
      }),

    send: (sender: string, hints: Hint[]) =>
      rows.insertOne({ _id: randomHex(16), sender, hints }, { writeConcern: { w: 0 } }),

    /** Yields an empty list once it is listening, and then what other senders send. It ends if it falls behind. */
    async *follow(sender: string, signal: AbortSignal): AsyncGenerator<Hint[]> {
      // A cursor starts at the oldest row, so a row of our own marks where the news begins.
      const start = randomHex(16);
      await rows.insertOne({ _id: start, sender: '', hints: [] }, { writeConcern: { w: 1, journal: false } });
      let isNews = false;
      let isFirstRow = true;
      for await (const row of rows.find({}, { tailable: true, awaitData: true, maxAwaitTimeMS: AWAIT_MS, signal })) {
        isNews ||= row._id === start;
        // It may have been pushed out already, and would then never come.
        if (isFirstRow && !isNews && !(await rows.findOne({ _id: start }))) return;
        isFirstRow = false;
        if (isNews && row.sender !== sender) yield row.hints;
      }
    },
  };
}
