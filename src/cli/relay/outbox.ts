import pg from 'pg';
import { type BulkEvent, RawJson } from '../../client/index.ts';
import { MAX_CALL_BYTES, MAX_DATA_BYTES } from '../../model/event.ts';

/** Leaves room in a call for one more row of the largest size, and for the other fields. */
const MOST_BYTES = MAX_CALL_BYTES / 2;
/** A relay that freezes loses its turn after this long. */
const IDLE_LIMIT = '30s';

export interface Row {
  id: string;
  /** Undefined if its data is past the limit, and so was not read. */
  event: BulkEvent | undefined;
}

export type Mark = { id: string } & ({ event_id: string } | { error: string });

/** The outbox table. Rows are found by having no mark, not by id, so one that commits late is still found. */
export class Outbox {
  readonly #client: pg.Client;
  readonly #table: string;

  constructor(connectionString: string, table: string) {
    this.#client = new pg.Client({ connectionString, connectionTimeoutMillis: 10_000, keepAlive: true });
    // The query that is under way, or the next, rejects too.
    this.#client.on('error', () => {});
    this.#table = table.split('.').map(pg.escapeIdentifier).join('.');
  }

  connect = () => this.#client.connect();
  close = () => this.#client.end();

  /** Runs `work` in a transaction, unless another relay is in one on this table. That keeps the rows in order. */
  async inTurn<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    const client = this.#client;
    await client.query(
      `begin isolation level read committed; set local idle_in_transaction_session_timeout = '${IDLE_LIMIT}'`,
    );
    const lock = "select pg_try_advisory_xact_lock(hashtext('postrider'), $1::regclass::oid::int) as taken";
    const { rows } = await client.query(lock, [this.#table]);
    const result = rows[0].taken ? await work() : undefined;
    await client.query('commit');
    return result;
  }

  async unmarked(limit: number, exceptAccounts: string[]): Promise<Row[]> {
    const { rows } = await this.#client.query(
      `select id::text as row_id, account, type, tags, ordering_key, idempotency_key::text, to_json(occurred_at) as occurred_at,
              case when bytes <= $3 then data::text end as data
         from (select *, sum(least(bytes, $3)) over (order by id) - least(bytes, $3) as bytes_before
                 from (select *, octet_length(data::text) as bytes from ${this.#table}
                        where published_at is null and error is null and account <> all($2)
                        order by id limit $1) as waiting) as sized
        where bytes_before <= $4 order by id`,
      [limit, exceptAccounts, MAX_DATA_BYTES, MOST_BYTES],
    );
    return rows.map(({ row_id, data, ...fields }) => ({
      id: row_id,
      event: data === null ? undefined : { ...fields, data: new RawJson(data) },
    }));
  }

  async mark(marks: Mark[]): Promise<void> {
    // A reason may quote a field's name, and PostgreSQL's text cannot hold every character.
    const json = JSON.stringify(marks, (_, value) =>
      typeof value === 'string' ? value.replaceAll('\0', '').toWellFormed() : value,
    );
    await this.#client.query(
      `update ${this.#table} as outbox
          set published_at = case when mark.error is null then now() end, event_id = mark.event_id, error = mark.error
         from json_to_recordset($1) as mark(id bigint, event_id text, error text) where outbox.id = mark.id`,
      [json],
    );
  }
}
