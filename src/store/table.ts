import type { Collection, Db, Document, Filter, FindOptions, IndexDescription, Sort, UpdateFilter } from 'mongodb';
import type { AccountKey } from '../model/ids.ts';
import type { Span } from '../model/instant.ts';
import type { Page, PageRequest } from '../model/page.ts';
import type { Write } from './transaction.ts';

/** Partial indexes on an optional date use this as their filter, and so do the queries that want them. */
export const IS_SET = { $gt: new Date(0) };

export const NEWEST_FIRST: Sort = { createdAt: -1, _id: -1 };

/** A write whose only purpose is to keep other transactions off a row. */
export const LOCK = { $inc: { locks: 1 } };

const ERASE_CHUNK = 1000;

export const within = ({ since, until }: Span) => ({ $gte: since ?? new Date(0), $lt: until });

const toPage = <Row>(rows: Row[], limit: number): Page<Row> => ({
  rows: rows.slice(0, limit),
  hasMore: rows.length > limit,
});

/** What every collection needs. */
export class Table<Row extends { _id: string }> {
  readonly rows: Collection<Row>;

  constructor(
    private readonly db: Db,
    name: string,
    private readonly indexes: IndexDescription[] = [],
  ) {
    this.rows = db.collection<Row>(name);
  }

  /** Transactions cannot build indexes, so collections are made ahead of use. */
  async create(): Promise<void> {
    if (this.indexes.length > 0) await this.rows.createIndexes(this.indexes);
    else await this.db.createCollection(this.rows.collectionName);
  }

  insertion(document: Row): Write {
    return { namespace: this.rows.namespace, name: 'insertOne', document: document as Document };
  }

  update(filter: Filter<Row>, update: UpdateFilter<Row>, mustMatch = 1): Write {
    const name = mustMatch === 1 ? 'updateOne' : 'updateMany';
    return { namespace: this.rows.namespace, name, filter, update, mustMatch } as Write;
  }

  locking(filter: Filter<Row>): Write {
    return { namespace: this.rows.namespace, name: 'updateMany', filter, update: LOCK } as Write;
  }

  deletion(filter: Filter<Row>): Write {
    return { namespace: this.rows.namespace, name: 'deleteMany', filter } as Write;
  }

  async page(filter: Filter<Row>, { limit, cursor, ...span }: PageRequest & Span, options: FindOptions = {}) {
    const place = {
      createdAt: { ...within(span), $lte: cursor?.time },
      // As an $or, this would cost the index its order.
      ...(cursor && { $nor: [{ createdAt: cursor.time, _id: { $gte: cursor.id } }] }),
    };
    const rows = this.rows.find<Row>({ ...filter, ...place } as Filter<Row>, {
      sort: NEWEST_FIRST,
      limit: limit + 1,
      // Each batch is decoded without a break.
      batchSize: 100,
      ...options,
    });
    return toPage(await rows.toArray(), limit);
  }

  /** Deletes a chunk of the matching rows, and tells whether there may be more. */
  async deleteChunk(filter: Filter<Row>, options: FindOptions = {}): Promise<boolean> {
    const doomed = await this.rows.find(filter, { projection: { _id: 1 }, limit: ERASE_CHUNK, ...options }).toArray();
    if (doomed.length > 0) await this.rows.deleteMany({ _id: { $in: doomed.map(({ _id }) => _id) } } as Filter<Row>);
    return doomed.length === ERASE_CHUNK;
  }

  eraseChunk(account: AccountKey): Promise<boolean> {
    return this.deleteChunk({ account } as Document as Filter<Row>);
  }
}
