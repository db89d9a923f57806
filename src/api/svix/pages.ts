/** Svix's lists, which can be walked in both directions. */
import { z } from 'zod';
import { sortable } from '../../model/ids.ts';
import type { Page, PageRequest, Place } from '../../model/page.ts';
import { invalid } from '../../model/refusal.ts';
import { MAX_PAGE_BYTES } from '../../store/events.ts';
import { wholeNumber } from '../paging.ts';

/** Past this, a call gives what it has found, even nothing, with an iterator to go on from. */
const MOST_EXAMINED = 5000;
const BACKWARDS = '-';
const ITERATOR = 'i';

export const pageFields = { limit: wholeNumber(1, 250).default(50), iterator: z.string().max(1024).optional() };
export const orderedPageQuery = z.strictObject({
  ...pageFields,
  order: z.enum(['ascending', 'descending']).optional(),
});

type PageQuery = z.output<typeof orderedPageQuery>;

export interface Entry<Row> {
  /** A list is in the order of these texts. */
  key: string;
  /** Undefined if it was examined, and is left out. */
  row: Row | undefined;
  bytes?: number;
}

/** Gives the next few entries past a key, in order. It may repeat some that are not past it. */
export type Reader<Row> = (from: string | undefined, isAscending: boolean) => Promise<Page<Entry<Row>>>;

export const badIterator = () => invalid('iterator', 'must be an iterator from this list');

function keyIn(iterator: string): string {
  const [, encoded] = /^-?i([\w-]+)$/.exec(iterator) ?? [];
  if (!encoded) throw badIterator();
  return Buffer.from(encoded, 'base64url').toString();
}

async function collect<Row>(read: Reader<Row>, start: string | undefined, isAscending: boolean, limit: number) {
  const rows: Row[] = [];
  const ends = { first: undefined as string | undefined, last: start };
  let bytes = 0;
  for (let examined = 0; examined < MOST_EXAMINED; ) {
    const page = await read(ends.last, isAscending);
    for (const entry of page.rows) {
      if (ends.last !== undefined && (isAscending ? entry.key <= ends.last : entry.key >= ends.last)) continue;
      if (entry.row !== undefined && (rows.length === limit || bytes > MAX_PAGE_BYTES))
        return { rows, ...ends, done: false };
      ends.first ??= entry.key;
      ends.last = entry.key;
      if (entry.row === undefined) continue;
      rows.push(entry.row);
      bytes += entry.bytes ?? 0;
    }
    if (!page.hasMore) return { rows, ...ends, done: true };
    examined += Math.max(1, page.rows.length);
  }
  return { rows, ...ends, done: false };
}

/** `done` says that nothing lies further in the direction that the iterator went. */
export async function readPage<Row>(
  { limit, iterator, order }: PageQuery,
  usualOrder: NonNullable<PageQuery['order']>,
  read: Reader<Row>,
) {
  const goesBack = iterator?.startsWith(BACKWARDS) ?? false;
  const isAscending = ((order ?? usualOrder) === 'ascending') !== goesBack;
  const { rows, first, last, done } = await collect(read, iterator && keyIn(iterator), isAscending, limit);
  const encode = (key: string | undefined, prefix = '') =>
    first === undefined ? null : prefix + ITERATOR + Buffer.from(String(key)).toString('base64url');
  const [head, tail] = goesBack ? [last, first] : [first, last];
  return {
    data: goesBack ? rows.reverse() : rows,
    iterator: encode(tail),
    prevIterator: encode(head, BACKWARDS),
    done,
  };
}

type Dated = { createdAt: Date; _id: string };

export const keyOf = ({ createdAt, _id }: Dated) => `${sortable(createdAt.getTime())} ${_id}`;

export function placeOf(key: string): Place {
  const [, time, id] = /^([0-9a-f]{11}) ([!-~]+)/.exec(key) ?? [];
  if (!time || !id) throw badIterator();
  return { time: new Date(Number.parseInt(time, 16)), id };
}

/** For one of the store's lists by time. `present` gives undefined for a row that is to be left out. */
export const byTime =
  <Stored extends Dated, Row>(
    { limit }: PageQuery,
    list: (page: PageRequest) => Promise<Page<Stored>>,
    present: (row: Stored) => Row | undefined,
  ): Reader<Row> =>
  async (from, oldestFirst) => {
    const { rows, hasMore } = await list({
      limit: limit + 3,
      cursor: from === undefined ? undefined : placeOf(from),
      oldestFirst,
    });
    return { hasMore, rows: rows.map((row) => ({ key: keyOf(row), row: present(row) })) };
  };
