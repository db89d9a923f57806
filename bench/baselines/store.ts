import { MongoBulkWriteError, MongoClient, type WriteError } from 'mongodb';

export interface StoredEndpoint {
  _id: string;
  account: string;
  url: string;
  secret: string;
  events: string[];
}

export interface StoredEvent {
  _id: string;
  account: string;
  seq: number;
  type: string;
  createdAt: Date;
  body: string;
  /** The idempotency key, behind its account's id. */
  key?: string;
}

interface Attempt {
  endpointId: string;
  eventId: string;
  number: number;
  startedAt: Date;
  durationMs: number;
  status: number;
  response: string;
}

export type Store = Awaited<ReturnType<typeof openStore>>;

const DUPLICATE_KEY = 11000;

/** Rows that come during one write all go in the next. Each caller still waits until its own are on disk. */
function inGroups<Row, Result>(insert: (rows: Row[]) => Promise<Result>) {
  const waiting: Row[] = [];
  let latest: Promise<Result> | undefined;
  const writeWaiting = () => insert(waiting.splice(0));
  return (rows: Row[]): Promise<Result> => {
    if (!latest || waiting.length === 0) latest = Promise.resolve(latest).then(writeWaiting, writeWaiting);
    waiting.push(...rows);
    return latest;
  };
}

/** Reads each key once and never again, as a perfect cache would. */
function cached<Value>(read: (key: string) => Promise<Value>) {
  const known = new Map<string, Promise<Value>>();
  return (key: string) => known.get(key) ?? (known.set(key, read(key)).get(key) as Promise<Value>);
}

/** Endpoints, events and attempts in MongoDB, as durable as Postrider's, with only the indexes that they need. */
export async function openStore(uri: string) {
  // Postrider's pool sizes: signing in is costly, so calls share a few kept connections.
  const client = new MongoClient(uri, { w: 'majority', journal: true, minPoolSize: 4, maxPoolSize: 24 });
  const endpoints = client.db().collection<StoredEndpoint>('endpoints');
  const events = client.db().collection<StoredEvent>('events');
  const attempts = client.db().collection<Attempt>('attempts');
  await Promise.all([
    endpoints.createIndex({ account: 1 }),
    events.createIndexes([{ key: { account: 1, seq: -1 } }, { key: { key: 1 }, unique: true, sparse: true }]),
    attempts.createIndexes([{ key: { endpointId: 1, startedAt: -1 } }, { key: { eventId: 1 } }]),
  ]);

  /** Gives the events that were left out because their key had been used. */
  async function insertEvents(rows: StoredEvent[]): Promise<Set<StoredEvent | undefined>> {
    try {
      await events.insertMany(rows, { ordered: false });
      return new Set();
    } catch (error) {
      const refused = error instanceof MongoBulkWriteError ? ([error.writeErrors].flat() as WriteError[]) : [];
      if (refused.length === 0 || refused.some(({ code }) => code !== DUPLICATE_KEY)) throw error;
      return new Set(refused.map(({ index }) => rows[index]));
    }
  }

  return {
    addEvents: inGroups(insertEvents),
    addAttempts: inGroups((rows: Attempt[]) => attempts.insertMany(rows, { ordered: false })),
    findEvent: (by: Partial<StoredEvent>) => events.findOne(by) as Promise<StoredEvent>,
    findEndpoint: cached((_id) => endpoints.findOne({ _id }) as Promise<StoredEndpoint>),
    endpointsOf: cached((account) => endpoints.find({ account }).toArray()),
  };
}
