import { parseKeepingText, stringifyKeepingText } from '../text/json-text.ts';
import { type Query, withQuery } from '../text/query-string.ts';
import { setClock } from './clock.ts';
import { Problem } from './problem.ts';
import type { Page } from './types.ts';

/** Members that hold users' JSON. They stay text both ways, so that their numbers keep their digits. */
const USERS_JSON = ['data', 'example', 'schema', 'filter', 'old', 'new', 'with'];
const ROW_DEPTH = 3;
/** Longer than the slowest test send. */
const TIMEOUT_MS = 75_000;
/** Then the screen says that it is out of date. */
const MOST_TRIES_WHILE_BUSY = 4;
const UNREACHABLE = 'The service cannot be reached.';
const UNANSWERED = 'No answer came, so this may or may not have been done. Try again.';

/** Fires `change` after each write, so that whatever is on screen reads again. */
export const writes = new EventTarget();

/** After a 429, every read waits for its `Retry-After`. */
let readsResumeAt = 0;

const parseObject = <Reply>(text: string) => parseKeepingText(text || 'null', ['filter'], 1) as Reply;

/** The item that a field such as `events[2]` names. */
function itemAt(body: object | undefined, field = ''): unknown {
  const [, name = '', index] = /^(\w+)\[(\d+)\]$/.exec(field) ?? [];
  return (body as Record<string, unknown[]> | undefined)?.[name]?.[Number(index)];
}

/** The public API, with one key. */
export class Api {
  constructor(
    private readonly key: string,
    private readonly onKeyRefused: () => void,
    private readonly headers: Record<string, string> = {},
  ) {}

  with = (headers: Record<string, string>) => new Api(this.key, this.onKeyRefused, { ...this.headers, ...headers });

  on = (accountId: string) => this.with({ 'Postrider-Account': accountId });

  /** Adds to the `Idempotency-Key`: first a form's own name, and then the step's, if it makes several calls. */
  once = (name: string) => this.with({ 'Idempotency-Key': (this.headers['Idempotency-Key'] ?? '') + name });

  get = async <Reply>(path: string, query?: Query) => parseObject<Reply>(await this.read(withQuery(path, query)));

  getEvent = async <Reply>(path: string) => parseKeepingText(await this.read(path), USERS_JSON, 1) as Reply;

  list = async <Row>(path: string, query?: Query) =>
    parseKeepingText(await this.read(withQuery(path, query)), USERS_JSON, ROW_DEPTH) as Page<Row>;

  /** Every page, of a list that is known to be short. */
  async listAll<Row>(path: string, query?: Query): Promise<Row[]> {
    const { data, next_cursor: cursor } = await this.list<Row>(path, { limit: 1000, ...query });
    return cursor ? [...data, ...(await this.listAll<Row>(path, { ...query, cursor }))] : data;
  }

  /** A POST that changes nothing. */
  ask = async <Reply>(path: string, body: object) => parseObject<Reply>(await this.read(path, body));

  /** What a POST would do. */
  dryRun = <Reply>(path: string, body: object) => this.ask<Reply>(path, { ...body, dry_run: true });

  async write<Reply>(method: 'POST' | 'PUT' | 'PATCH' | 'DELETE', path: string, body?: object) {
    try {
      return parseObject<Reply>(this.textOf(await this.call(method, path, body, UNANSWERED), body));
    } finally {
      writes.dispatchEvent(new Event('change'));
    }
  }

  private async read(path: string, body?: object): Promise<string> {
    for (let tries = 1; ; tries++) {
      while (Date.now() < readsResumeAt) await new Promise((wake) => setTimeout(wake, readsResumeAt - Date.now()));
      const reply = await this.call(body ? 'POST' : 'GET', path, body, UNREACHABLE);
      const isBusy = reply.response.status === 429;
      const seconds = Number(reply.response.headers.get('Retry-After')) || 1;
      if (isBusy) readsResumeAt = Math.max(readsResumeAt, Date.now() + seconds * 1000);
      if (!isBusy || tries === MOST_TRIES_WHILE_BUSY) return this.textOf(reply, body);
    }
  }

  private async call(method: string, path: string, body: object | undefined, ifUnanswered: string) {
    try {
      const response = await fetch(`.${path}`, {
        method,
        headers: {
          Authorization: `Bearer ${this.key}`,
          ...this.headers,
          ...(body && { 'Content-Type': 'application/json' }),
        },
        body: body && stringifyKeepingText(body, USERS_JSON),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      setClock(response.headers.get('Date'));
      return { response, text: await response.text() };
    } catch {
      throw new Problem(ifUnanswered);
    }
  }

  /** Throws a refusal as a `Problem`. */
  private textOf({ response: { ok, status, headers }, text }: { response: Response; text: string }, sent?: object) {
    if (ok) return text;
    if (status === 401) this.onKeyRefused();
    // A proxy's error page is not JSON.
    const error = headers.get('Content-Type')?.includes('json') ? JSON.parse(text).error : undefined;
    const { message = `The service answered ${status}.`, field, code } = error ?? {};
    throw new Problem(message, { status, code, field, item: itemAt(sent, field) });
  }
}
