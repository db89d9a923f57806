import { LRUCache } from 'lru-cache';
import { Connection } from './connection.ts';
import { Dialer } from './dialer.ts';
import { type Failure, failureOfError } from './failure.ts';
import { type Destination, type Guard, parseDestination } from './guard.ts';
import { textOf } from './response-body.ts';
import type { ResponseHeaders } from './response-headers.ts';

export interface Request {
  url: string;
  headers: Record<string, string>;
  body: Buffer;
  timeoutSeconds: number;
}

export interface PostResult {
  durationMs: number;
  /** Its `error` is null for a 2xx. */
  failure: Failure;
  response?: { status: number; headers: ResponseHeaders; text: string; truncated: boolean };
}

/** Past this many, a connection is closed after its request. */
const MAX_KEPT_CONNECTIONS = 10_000;

/**
 * POSTs requests over kept-alive connections. It pools them itself: undici's `Agent` closes the replacement of a pool
 * that has expired, and cannot give up a connection that is still being made.
 */
export class HttpSender {
  readonly #dialer: Dialer;
  readonly #destinations = new LRUCache<string, Destination>({ max: 10_000, memoMethod: parseDestination });
  readonly #connections = new Set<Connection>();
  /** By origin, the most recently used last. An origin with no idle connection has no entry. */
  readonly #idle = new Map<string, Connection[]>();

  constructor(guard: Guard, ca?: string) {
    this.#dialer = new Dialer(guard, ca);
  }

  /** In use, idle or being made. */
  get connectionCount(): number {
    return this.#connections.size;
  }

  /** Never rejects: whatever goes wrong is in the result. */
  async post({ url, headers, body, timeoutSeconds }: Request): Promise<PostResult> {
    let destination: Destination;
    let connection: Connection;
    try {
      destination = this.#destinations.memo(url);
      connection = this.#takeIdle(destination.origin) ?? this.#create(destination);
    } catch (error) {
      return { durationMs: 0, failure: failureOfError(error as Error) };
    }

    const request = { path: destination.path, method: 'POST', headers, body };
    const { durationMs, failure, response, complete } = await connection.exchange(request, timeoutSeconds * 1000);
    if (complete && connection.isReusable && this.#connections.size <= MAX_KEPT_CONNECTIONS) this.#keep(connection);
    else this.#discard(connection);

    if (!response) return { durationMs, failure };
    const { text, truncated } = await textOf(response.body, response.headers);
    return { durationMs, failure, response: { status: response.status, headers: response.headers, text, truncated } };
  }

  async close(): Promise<void> {
    this.#idle.clear();
    for (const connection of this.#connections) this.#discard(connection);
  }

  #create(destination: Destination): Connection {
    const connection = new Connection(destination, this.#dialer, this.#discardIfIdle);
    this.#connections.add(connection);
    return connection;
  }

  #takeIdle(origin: string): Connection | undefined {
    const idle = this.#idle.get(origin) ?? [];
    let connection = idle.pop();
    for (; connection && !connection.isReusable; connection = idle.pop()) this.#discard(connection);
    if (idle.length === 0) this.#idle.delete(origin);
    return connection;
  }

  #keep(connection: Connection): void {
    const { origin } = connection.destination;
    const idle = this.#idle.get(origin);
    if (idle) idle.push(connection);
    else this.#idle.set(origin, [connection]);
  }

  /** One that is in use is dealt with when its request ends. */
  readonly #discardIfIdle = (connection: Connection): void => {
    const { origin } = connection.destination;
    const idle = this.#idle.get(origin);
    const index = idle?.indexOf(connection) ?? -1;
    if (!idle || index < 0) return;
    idle.splice(index, 1);
    if (idle.length === 0) this.#idle.delete(origin);
    this.#discard(connection);
  };

  #discard(connection: Connection): void {
    this.#connections.delete(connection);
    connection.close();
  }
}
