import pg from 'pg';
import { type BulkEvent, RawJson } from '../../client/index.ts';
import { MAX_CALL_BYTES, MAX_DATA_BYTES } from '../../model/event.ts';
import { type Connection, SetUpError } from './connection.ts';

/** Leaves room in a call for one more row of the largest size, and for the other fields. */
const MOST_BYTES = MAX_CALL_BYTES / 2;
/** A relay that freezes loses its turn after this long. */
const IDLE_LIMIT = '30s';
/** The fields of an event for which a table may have a column, or not. */
const OPTIONAL_COLUMNS = ['channels', 'traceparent', 'text', 'endpoint_id', 'endpoint_url'];
const UNMARKED = 'published_at is null and error is null';

export interface Row {
  id: string;
  event: BulkEvent;
  /** Its data is past the limit, and so was not read. */
  isTooLarge: boolean;
}

export type Mark = { id: string } & ({ event_id: string } | { error: string });

/** The outbox table. Rows are found by having no mark, not by id, so one that commits late is still found. */
export class Outbox {
  readonly #table: string;
  /** True of a row that waits for no refused one. PostgreSQL reads this list once, and only if a row has a key. */
  readonly #isFree: string;

  constructor(
    private readonly connection: Connection,
    table: string,
  ) {
    this.#table = table.split('.').map(pg.escapeIdentifier).join('.');
    this.#isFree = `(ordering_key is null or (account, ordering_key) not in (
      select account, ordering_key from ${this.#table}
       where error is not null and published_at is null and account is not null and ordering_key is not null))`;
  }

  /** Runs `work` in a transaction, unless another relay is in one on this table. That keeps the rows in order. */
  async inTurn<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    const { connection } = this;
    // A statement that this relay has given up on must not keep the turn.
    await connection.query(
      `begin isolation level read committed; set local idle_in_transaction_session_timeout = '${IDLE_LIMIT}';
       set local statement_timeout = '${connection.timeoutSeconds}s'`,
    );
    const lock = "select pg_try_advisory_xact_lock(hashtext('postrider'), $1::regclass::oid::int) as taken";
    const { rows } = await connection.query(lock, [this.#table]);
    const result = rows[0].taken ? await work() : undefined;
    await connection.query('commit');
    return result;
  }

  async unmarked(limit: number, exceptAccounts: string[]): Promise<Row[]> {
    // Asked each time, as a column can be added while the relay runs.
    const { fields } = await this.connection.query(`select * from ${this.#table} limit 0`);
    const optional = OPTIONAL_COLUMNS.filter((column) => fields.some(({ name }) => name === column));
    const { rows } = await this.connection.query(
      `select id::text as row_id, account, type, tags, ordering_key::text, idempotency_key::text,
              ${optional.map((column) => `"${column}", `).join('')} to_json(occurred_at) as occurred_at,
              case when bytes <= $3 then data::text end as data
         from (select *, sum(least(bytes, $3)) over (order by id) - least(bytes, $3) as bytes_before
                 from (select *, octet_length(data::text) as bytes from ${this.#table}
                        where ${UNMARKED} and account <> all($2) and ${this.#isFree}
                        order by id limit $1) as waiting) as sized
        where bytes_before <= $4 order by id`,
      [limit, exceptAccounts, MAX_DATA_BYTES, MOST_BYTES],
    );
    return rows.map(({ row_id, data, ...columns }) => ({
      id: row_id,
      event: { ...columns, data: data && new RawJson(data) },
      isTooLarge: data === null,
    }));
  }

  async mark(marks: Mark[]): Promise<void> {
    // A reason may quote a field's name, and PostgreSQL's text cannot hold every character.
    const json = JSON.stringify(marks, (_, value) =>
      typeof value === 'string' ? value.replaceAll('\0', '').toWellFormed() : value,
    );
    await this.connection.query(
      `update ${this.#table} as outbox
          set published_at = case when mark.error is null then now() end, event_id = mark.event_id, error = mark.error
         from json_to_recordset($1) as mark(id bigint, event_id text, error text) where outbox.id = mark.id`,
      [json],
    );
    // An update that a policy or a trigger filters out is no error, and the same rows would come again for ever.
    const { rows } = await this.connection.query(
      `select id from ${this.#table} where id = any($1::bigint[]) and ${UNMARKED} order by id limit 1`,
      [marks.map(({ id }) => id)],
    );
    if (rows[0])
      throw new SetUpError(
        `Row ${rows[0].id} cannot be marked: row-level security or a trigger keeps this user from updating it.`,
      );
  }

  /** How many rows wait behind a refused one. */
  async countHeld(): Promise<number> {
    const sql = `select count(*)::int from ${this.#table} where ${UNMARKED} and not ${this.#isFree}`;
    return (await this.connection.query(sql)).rows[0].count;
  }

  async hasRowSecurity(): Promise<boolean> {
    return (await this.connection.query('select row_security_active($1::regclass) as is', [this.#table])).rows[0].is;
  }
}
