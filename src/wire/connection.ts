import type { Socket } from 'node:net';
import { type buildConnector, Client, type Dispatcher } from 'undici';
import { clock } from '../model/clock.ts';
import type { Dialer, Line } from './dialer.ts';
import { Exchange, type Exchanged } from './exchange.ts';
import { StatusLineReader } from './status-line.ts';

const CLIENT_OPTIONS = {
  // A receiver that closes an idle connection just as we use it fails the attempt, and many wait only 2 s.
  keepAliveTimeout: 1500,
  keepAliveMaxTimeout: 30_000,
  maxHeaderSize: 64 * 1024,
  // `Exchange` keeps the time.
  headersTimeout: 0,
  bodyTimeout: 0,
};
/** So that a busy endpoint's name is looked up again, and requests follow it to a new host. */
const MAX_AGE_MS = 30_000;
const CLOSED = new Error('The connection is closed.');

/** One connection to a receiver, which carries one request at a time. It connects for its first. */
export class Connection {
  readonly #client: Client;
  readonly #statusLine = new StatusLineReader();
  readonly #closing = new AbortController();
  readonly #createdAt = clock.now();
  #socket: Socket | undefined;
  #timeoutMs = 0;

  constructor(
    readonly line: Line,
    dialer: Dialer,
    onDisconnect: (connection: Connection) => void,
  ) {
    const connect: buildConnector.connector = (_, done) => {
      dialer
        .open(line, this.#timeoutMs, this.#closing.signal)
        .then((socket) => {
          this.#socket = socket;
          this.#statusLine.attachTo(socket);
          done(null, socket);
        })
        .catch((error) => done(error, null));
    };
    this.#client = new Client(line.destination.origin, { ...CLIENT_OPTIONS, connect });
    this.#client.on('disconnect', () => onDisconnect(this));
  }

  get isReusable(): boolean {
    return this.#socket?.destroyed === false && clock.now() - this.#createdAt < MAX_AGE_MS;
  }

  exchange(request: Dispatcher.DispatchOptions, timeoutMs: number, mostBytes: number): Promise<Exchanged> {
    this.#timeoutMs = timeoutMs;
    return new Promise((resolve) =>
      this.#client.dispatch(request, new Exchange(timeoutMs, mostBytes, this.#statusLine, resolve)),
    );
  }

  /** Nothing more is sent, even if the look-up or the handshake is still under way. */
  close(): void {
    this.#client.destroy(CLOSED, () => {});
    this.#closing.abort(CLOSED);
  }
}
