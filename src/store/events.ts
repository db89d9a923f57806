import type { Db, Filter, FindOptions } from 'mongodb';
import { type Event, type EventHead, eventKey } from '../model/event.ts';
import { type AccountKey, MAX_SEQ, seqOfEventId } from '../model/ids.ts';
import type { Span } from '../model/instant.ts';
import type { Page, PageRequest } from '../model/page.ts';
import { typeTest } from './event-type-prefix.ts';
import { Table, within } from './table.ts';
import type { Tx } from './transaction.ts';

/** A page stops early at this weight, so that 1000 large events cannot fill the memory. */
export const MAX_PAGE_BYTES = 8 * 1024 * 1024;
const FIRST_PART_LENGTH = 4;
const MAX_PART_LENGTH = 250;
const PART_BYTES = 1024 * 1024;
const WITHOUT_DATA = { data: 0, text: 0 };

/** Both ends are left out. */
interface SeqRange {
  after: number;
  before: number;
}

interface Selection extends Span {
  type?: string | undefined;
  alert?: string | undefined;
}

export function eventStore(db: Db) {
  // The primary key, account and seq, serves the feed, the list and look-ups by id.
  const table = new Table<Event>(db, 'events', [
    { name: 'by_type', key: { account: 1, type: 1, seq: 1 } },
    { name: 'by_time', key: { account: 1, createdAt: 1, seq: 1 }, partialFilterExpression: { opensCommit: true } },
    { name: 'by_alert', key: { alerts: 1, seq: 1 }, partialFilterExpression: { alerts: { $exists: true } } },
    {
      name: 'by_dedupe_key',
      key: { account: 1, dedupeKey: 1 },
      unique: true,
      partialFilterExpression: { dedupeKey: { $exists: true } },
    },
  ]);
  const { rows } = table;

  const between = (account: AccountKey, { after, before }: SeqRange) => ({
    _id: { $gt: eventKey(account, after), $lt: eventKey(account, before) },
  });
  const withSeqs = (account: AccountKey, seqs: number[]) => ({
    _id: { $in: seqs.map((seq) => eventKey(account, seq)) },
  });

  /**
   * Reads in parts, each sized by the events before it. MongoDB would otherwise send 16 MiB at a time, which holds
   * the event loop while it is decoded. `filterOf` selects among the seqs that are still to be read.
   */
  async function readPage(
    filterOf: (range: SeqRange) => Filter<Event>,
    whole: SeqRange,
    { limit, newestFirst, ...options }: FindOptions & { limit: number; newestFirst: boolean },
  ): Promise<Page<Event>> {
    const sort = { [options.hint === '_id_' ? '_id' : 'seq']: newestFirst ? -1 : 1 } as const;
    const range = { ...whole };
    const page: Event[] = [];
    let bytes = 0;
    for (let partLength = FIRST_PART_LENGTH; ; ) {
      const wanted = Math.min(partLength, limit + 1 - page.length);
      const before = { length: page.length, bytes };
      for await (const event of rows.find(filterOf(range), {
        ...options,
        sort,
        limit: wanted,
        batchSize: wanted + 1,
      })) {
        if (page.length === limit || bytes > MAX_PAGE_BYTES) return { rows: page, hasMore: true };
        page.push(event);
        bytes += (event.data?.length ?? 0) + (event.text?.length ?? 0);
        range[newestFirst ? 'before' : 'after'] = event.seq;
      }
      if (page.length - before.length < wanted) return { rows: page, hasMore: false };
      partLength = Math.min(MAX_PART_LENGTH, Math.ceil((PART_BYTES * wanted) / (bytes - before.bytes)));
    }
  }

  /** Seqs outside which no event of the span lies. */
  async function seqBounds(account: AccountKey, { since, until }: Span) {
    const nearest = (createdAt: Filter<Event>['createdAt'], direction: 1 | -1) =>
      rows.findOne<Pick<Event, 'seq'>>(
        { account, opensCommit: true, createdAt },
        { hint: 'by_time', sort: { createdAt: direction, seq: direction }, projection: { seq: 1 } },
      );
    const [earlier, later] = await Promise.all([
      since && nearest({ $lt: since }, -1),
      until && nearest({ $gte: until }, 1),
    ]);
    return { after: earlier?.seq ?? 0, before: later?.seq ?? MAX_SEQ };
  }

  return {
    table,

    find: (account: AccountKey, id: string, tx?: Tx) =>
      rows.findOne({ _id: eventKey(account, seqOfEventId(id) ?? 0), id }, { session: tx }),

    withSeqs: (account: AccountKey, seqs: number[]) =>
      rows.find(withSeqs(account, seqs), { batchSize: seqs.length + 1 }).toArray(),

    headsWithSeqs: (account: AccountKey, seqs: number[], tx?: Tx) =>
      rows.find<EventHead>(withSeqs(account, seqs), { projection: WITHOUT_DATA, session: tx }).toArray(),

    /** Those of the seqs whose events are neither erased nor expired. */
    liveHeadsWithSeqs: (account: AccountKey, seqs: number[], tx?: Tx) =>
      rows
        .find<EventHead>({ ...withSeqs(account, seqs), data: { $ne: null } }, { projection: WITHOUT_DATA, session: tx })
        .sort({ _id: 1 })
        .toArray(),

    withDedupeKeys: (account: AccountKey, keys: string[], tx?: Tx) =>
      rows
        .find<EventHead>(
          { account, dedupeKey: { $exists: true, $in: keys } },
          { projection: WITHOUT_DATA, session: tx },
        )
        .hint('by_dedupe_key')
        .toArray(),

    async list(account: AccountKey, { type, alert, limit, cursor, ...span }: Selection & PageRequest<number>) {
      const { after, before: end } = await seqBounds(account, span);
      const whole = { after, before: Math.min(end, cursor ?? end) };
      const createdAt = within(span);
      const order = { limit, newestFirst: true };
      if (type === undefined && alert === undefined) {
        return readPage((range) => ({ ...between(account, range), createdAt }), whole, { ...order, hint: '_id_' });
      }
      const filter = { account, type: await typeTest(rows, account, type), alerts: alert, createdAt };
      const filterOf = (range: SeqRange) => ({ ...filter, seq: { $gt: range.after, $lt: range.before } });
      return readPage(filterOf, whole, { ...order, hint: alert ? 'by_alert' : 'by_type' });
    },

    /** Oldest first. Without `data`, rows come without their data and text. */
    async after(
      account: AccountKey,
      seq: number,
      limit: number,
      { data = true, ...span }: Span & { data?: boolean } = {},
    ) {
      const { after, before } = await seqBounds(account, span);
      const filterOf = (range: SeqRange) => ({ ...between(account, range), createdAt: within(span) });
      const options = { limit, newestFirst: false, hint: '_id_', projection: data ? {} : WITHOUT_DATA };
      return readPage(filterOf, { after: Math.max(seq, after), before }, options);
    },

    erase: (account: AccountKey, seq: number, tx: Tx) =>
      rows.updateOne(
        { _id: eventKey(account, seq) },
        { $set: { data: null }, $unset: { text: true, fingerprint: true } },
        { session: tx },
      ),

    remove: (account: AccountKey, seqs: number[], tx: Tx) => rows.deleteMany(withSeqs(account, seqs), { session: tx }),
  };
}
