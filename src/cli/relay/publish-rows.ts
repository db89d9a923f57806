import pMap from 'p-map';
import { type BulkEvent, type Postrider, PostriderError } from '../../client/index.ts';
import { accountId } from '../../model/account.ts';
import { groupBy } from '../../model/lists.ts';
import type { Mark, Row } from './outbox.ts';

/** Refusals that pass. Such a row stays, and so do the later ones of its account. */
const PASSING = new Set(['rate_limited', 'unavailable', 'internal']);
/** One row can spoil a whole call, as with thousands of tags. */
const SPOILED = [409, 413, 422];
const BATCHES_AT_ONCE = 16;

export interface Publishing {
  /** Without an account, a client for calls that span them. */
  clientFor(account?: string): Postrider;
  createAccounts: boolean | undefined;
  signal: AbortSignal;
  /** Called for an account whose rows have to wait. */
  onBusy(account: string): void;
}

const upTo = (rows: Row[], end: number) => (end === -1 ? rows : rows.slice(0, end));

/** An account's first rows, up to one whose ordering key has come before. None of them depends on another. */
function independent(rows: Row[]): Row[] {
  const keys = new Set<string>();
  const isRepeat = ({ ordering_key: key }: Row['event']) => key && keys.size === keys.add(key).size;
  return upTo(
    rows,
    rows.findIndex(({ event }) => isRepeat(event)),
  );
}

/** Each row is stored or refused by itself. If a row spoils the call, the first half goes now, and the rest later. */
async function inBulk(publishing: Publishing, rows: Row[]): Promise<Mark[]> {
  const { clientFor, createAccounts, signal, onBusy } = publishing;
  const [first] = rows;
  if (!first) return [];
  try {
    const events = rows.map(({ event }): BulkEvent => event);
    const answers = await clientFor().publishBulk(events, { createAccounts, signal });
    return rows.flatMap<Mark>(({ id, event }, index) => {
      const answer = answers[index] as (typeof answers)[number];
      if (!('error' in answer)) return { id, event_id: answer.id };
      if (!PASSING.has(answer.error.code)) return { id, error: answer.error.message };
      onBusy(event.account);
      return [];
    });
  } catch (error) {
    if (!(error instanceof PostriderError && SPOILED.includes(error.status))) throw error;
    if (rows.length === 1) return [{ id: first.id, error: error.message }];
    return inBulk(publishing, rows.slice(0, rows.length / 2));
  }
}

/** Publishes as many of an account's first rows as go all or none. Undefined if that is no more than `least`. */
async function inBatch(publishing: Publishing, account: string, all: Row[], least: number) {
  if (!accountId.safeParse(account).success) return undefined;
  const firstTooLarge = all.findIndex((row) => row.isTooLarge);
  for (let rows = upTo(all, firstTooLarge); rows.length > least; rows = rows.slice(0, rows.length / 2)) {
    try {
      const events = rows.map(({ event: { account: _, ...event } }) => event);
      const receipts = await publishing.clientFor(account).publishBatch(events, { signal: publishing.signal });
      return receipts.map(({ id }, index): Mark => ({ id: (rows[index] as Row).id, event_id: id }));
    } catch (error) {
      if (!(error instanceof PostriderError)) throw error;
      if (!SPOILED.includes(error.status)) break;
    }
  }
  return undefined;
}

/**
 * Publishes some of each account's first rows, and gives their marks. A bulk call would store a row behind a refused
 * one with the same ordering key, so rows that share a key go in a batch.
 */
export async function publishRows(publishing: Publishing, all: Row[]): Promise<Mark[]> {
  const alone: Row[] = [];
  const batches = await pMap(
    groupBy(all, ({ event }) => event.account),
    async ([account, rows]) => {
      const first = independent(rows);
      const marks = await inBatch(publishing, account, rows, first.length);
      if (!marks) alone.push(...first);
      return marks ?? [];
    },
    { concurrency: BATCHES_AT_ONCE },
  );
  const tooLarge = alone.filter((row) => row.isTooLarge).map(({ id }) => ({ id, error: 'data is larger than 1 MiB' }));
  const fitting = alone.filter((row) => !row.isTooLarge);
  return [...batches.flat(), ...tooLarge, ...(await inBulk(publishing, fitting))];
}
