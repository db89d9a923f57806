import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { PostriderError } from '../../client/index.ts';
import { MAX_EVENTS_PER_CALL } from '../../model/event.ts';
import { counted } from '../../model/text.ts';
import { type ApiOptions, connect, serviceOf } from '../connect.ts';
import { EXIT } from '../failure.ts';
import { note, printResult } from '../output.ts';
import { Connection, SetUpError } from './connection.ts';
import { Outbox } from './outbox.ts';
import { type Publishing, publishRows } from './publish-rows.ts';

const IDLE_MS = 200;
const AFTER_FAILURE_MS = 2000;
const REST_MS = 1000;
/** After a signal, the pass that is under way has this long to finish. */
const LAST_PASS_MS = 3000;
/** PostgreSQL's classes for a wrong login, database, table or column. */
const WRONG_SET_UP = /^(28|3D|3F|42)/;

interface RelayOptions extends ApiOptions {
  database: string;
  table: string;
  timeout: number;
  createAccounts?: true;
  once?: true;
}

class Relay {
  readonly totals = { published: 0, refused: 0 };
  /** Left out for a moment, so that one account's waiting rows do not fill every call. */
  readonly #resting = new LRUCache<string, true>({ max: 10_000, ttl: REST_MS });
  readonly #publishing: Publishing;

  constructor(options: RelayOptions, signal: AbortSignal) {
    const service = serviceOf(options);
    this.#publishing = {
      clientFor: (account) => connect({ ...service, account: account ?? service.account }, { retries: 0 }),
      createAccounts: options.createAccounts,
      signal,
      onBusy: (account) => this.#resting.set(account, true),
    };
  }

  /** Tells whether no row is left that can go. */
  async pass(outbox: Outbox): Promise<boolean> {
    const resting = [...this.#resting.keys()];
    const rows = await outbox.unmarked(MAX_EVENTS_PER_CALL, resting);
    if (rows.length === 0) return sleep(IDLE_MS, resting.length === 0);
    const marks = await publishRows(this.#publishing, rows);
    await outbox.mark(marks);
    for (const mark of marks) {
      this.totals['error' in mark ? 'refused' : 'published']++;
      if (!('error' in mark)) continue;
      note(`row ${mark.id} was refused: ${mark.error}`);
      if (rows.find(({ id }) => id === mark.id)?.event.ordering_key)
        note(`Rows with its ordering key wait until row ${mark.id} is mended or deleted.`);
    }
    return false;
  }
}

const willNotPass = (error: unknown) =>
  error instanceof PostriderError
    ? error.status < 500 && error.status !== 429
    : error instanceof SetUpError || WRONG_SET_UP.test(String(Object(error).code));

/** Tells of rows that the relay will not publish, and gives how many of them wait behind a refused one. */
async function noteLeftOut(outbox: Outbox): Promise<number> {
  if (await outbox.hasRowSecurity())
    note('Row-level security is on: rows that this user cannot see are not published.');
  const held = await outbox.countHeld();
  if (held > 0) note(`Waiting behind a refused row with the same ordering key: ${counted(held, 'row')}.`);
  return held;
}

/** Each row's idempotency key makes a repeat harmless, so a crash between publishing and marking loses and doubles nothing. */
export async function relayPostgres(options: RelayOptions): Promise<void> {
  const cutOff = new AbortController();
  setMaxListeners(0, cutOff.signal);
  const relay = new Relay(options, cutOff.signal);
  let isOver = false;
  let held = 0;
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.once(signal, () => {
      isOver = true;
      setTimeout(() => cutOff.abort(), LAST_PASS_MS).unref();
    });

  while (!isOver) {
    const connection = new Connection(options.database, options.timeout, cutOff.signal);
    try {
      await connection.open();
      const outbox = new Outbox(connection, options.table);
      if (!options.once) await noteLeftOut(outbox);
      while (!isOver) {
        const isEmpty = await outbox.inTurn(() => relay.pass(outbox));
        if (isEmpty === undefined) await sleep(IDLE_MS);
        if (isEmpty && options.once) isOver = true;
      }
      if (options.once) held = await noteLeftOut(outbox);
    } catch (error) {
      if (cutOff.signal.aborted) break;
      if (options.once || willNotPass(error)) throw error;
      note(`${(error as Error).message || Object(error).code} (trying again in ${AFTER_FAILURE_MS / 1000} s)`);
    } finally {
      await connection.close();
    }
    if (!isOver) await sleep(AFTER_FAILURE_MS);
  }
  const { published, refused } = relay.totals;
  printResult(options, relay.totals, `Published ${counted(published, 'row')}, and marked ${refused} as refused.`);
  if (options.once && refused + held > 0) process.exitCode = EXIT.failed;
}
