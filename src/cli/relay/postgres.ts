import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { type BulkEvent, type Postrider, PostriderError } from '../../client/index.ts';
import { MAX_EVENTS_PER_CALL } from '../../model/event.ts';
import { counted } from '../../model/text.ts';
import { type ApiOptions, connect } from '../connect.ts';
import { note, printResult } from '../output.ts';
import { type Mark, Outbox, type Row } from './outbox.ts';

const IDLE_MS = 200;
const AFTER_FAILURE_MS = 2000;
const REST_MS = 1000;
/** Refusals that pass. Such a row stays, and so do the later ones of its account. */
const PASSING = new Set(['rate_limited', 'unavailable', 'internal']);
/** PostgreSQL's classes for a wrong login, database, table or column. */
const WRONG_SET_UP = /^(28|3D|3F|42)/;

interface RelayOptions extends ApiOptions {
  database: string;
  table: string;
  createAccounts?: true;
  once?: true;
}

class Relay {
  readonly totals = { published: 0, refused: 0 };
  /** Left out for a moment, so that one account's waiting rows do not fill every call. */
  readonly resting = new LRUCache<string, true>({ max: 10_000, ttl: REST_MS });

  constructor(
    private readonly client: Postrider,
    private readonly options: RelayOptions,
  ) {}

  /** Tells whether no row is left. */
  async pass(outbox: Outbox): Promise<boolean> {
    const resting = [...this.resting.keys()];
    const rows = await outbox.unmarked(MAX_EVENTS_PER_CALL, resting);
    if (rows.length === 0) return sleep(IDLE_MS, resting.length === 0);
    const marks = await this.#publish(rows);
    await outbox.mark(marks);
    for (const mark of marks) {
      this.totals['error' in mark ? 'refused' : 'published']++;
      if ('error' in mark) note(`row ${mark.id} was refused: ${mark.error}`);
    }
    return false;
  }

  async #publish(all: Row[]): Promise<Mark[]> {
    const tooLarge = all.filter(({ event }) => !event).map(({ id }) => ({ id, error: 'data is larger than 1 MiB' }));
    const rows = all.filter((row): row is Row & { event: BulkEvent } => row.event !== undefined);
    const [first] = rows;
    if (!first) return tooLarge;
    try {
      const answers = await this.client.publishBulk(
        rows.map(({ event }) => event),
        { createAccounts: this.options.createAccounts },
      );
      const marks = rows.flatMap<Mark>(({ id, event }, index) => {
        const answer = answers[index] as (typeof answers)[number];
        if (!('error' in answer)) return { id, event_id: answer.id };
        if (!PASSING.has(answer.error.code)) return { id, error: answer.error.message };
        this.resting.set(event.account, true);
        return [];
      });
      return [...tooLarge, ...marks];
    } catch (error) {
      // One row can spoil a whole call, as with thousands of tags. The first half goes now, and the rest in a later pass.
      if (!(error instanceof PostriderError && [413, 422].includes(error.status))) throw error;
      return [
        ...tooLarge,
        ...(rows.length > 1
          ? await this.#publish(rows.slice(0, rows.length / 2))
          : [{ id: first.id, error: error.message }]),
      ];
    }
  }
}

const willNotPass = (error: unknown) =>
  error instanceof PostriderError
    ? error.status < 500 && error.status !== 429
    : WRONG_SET_UP.test(String(Object(error).code));

/** Each row's idempotency key makes a repeat harmless, so a crash between publishing and marking loses and doubles nothing. */
export async function relayPostgres(options: RelayOptions): Promise<void> {
  const relay = new Relay(connect(options, { retries: 0 }), options);
  let isOver = false;
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => (isOver = true));

  while (!isOver) {
    const outbox = new Outbox(options.database, options.table);
    try {
      await outbox.connect();
      while (!isOver) {
        const isEmpty = await outbox.inTurn(() => relay.pass(outbox));
        if (isEmpty === undefined) await sleep(IDLE_MS);
        if (isEmpty && options.once) isOver = true;
      }
    } catch (error) {
      if (options.once || willNotPass(error)) throw error;
      note(`${(error as Error).message || Object(error).code} (trying again in ${AFTER_FAILURE_MS / 1000} s)`);
    } finally {
      await outbox.close();
    }
    if (!isOver) await sleep(AFTER_FAILURE_MS);
  }
  const { published, refused } = relay.totals;
  printResult(options, relay.totals, `Published ${counted(published, 'row')}, and marked ${refused} as refused.`);
}
