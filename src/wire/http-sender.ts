import { isIP, type LookupFunction } from 'node:net';
import { LRUCache } from 'lru-cache';
import { Agent, buildConnector, Pool } from 'undici';
import type { Outcome } from '../model/outcome.ts';
import { Exchange } from './exchange.ts';
import { type Destination, type Guard, parseDestination } from './guard.ts';

export interface Request {
  url: string;
  headers: Record<string, string>;
  body: Buffer;
  timeoutSeconds: number;
}

const POOL_OPTIONS = {
  // A receiver that closes an idle connection just as we use it fails the attempt, and many wait only 2 s.
  keepAliveTimeout: 1500,
  keepAliveMaxTimeout: 30_000,
  // So that a busy endpoint's name is looked up again, and requests follow it to a new host.
  clientTtl: 30_000,
  maxHeaderSize: 64 * 1024,
};

/** POSTs requests over kept-alive connections, each made to an address that the guard has just passed. */
export class HttpSender {
  /** One per timeout: undici sets the time allowed for connecting by pool, not by request. */
  readonly #agents = new Map<number, Agent>();
  readonly #destinations = new LRUCache<string, Destination>({ max: 10_000, memoMethod: parseDestination });

  constructor(
    private readonly guard: Guard,
    private readonly ca?: string,
  ) {}

  /** Never rejects: whatever goes wrong is an outcome. */
  post({ url, headers, body, timeoutSeconds }: Request): Promise<Outcome> {
    return new Promise((resolve) => {
      const exchange = new Exchange(timeoutSeconds * 1000, resolve);
      try {
        const { origin, path } = this.#destinations.memo(url);
        this.#agent(Math.ceil(timeoutSeconds)).dispatch({ origin, path, method: 'POST', headers, body }, exchange);
      } catch (error) {
        exchange.onResponseError(undefined, error as Error);
      }
    });
  }

  async close(): Promise<void> {
    await Promise.all([...this.#agents.values()].map((agent) => agent.destroy()));
  }

  #agent(timeoutSeconds: number): Agent {
    const agent =
      this.#agents.get(timeoutSeconds) ??
      new Agent({
        factory: (origin) =>
          new Pool(origin, { ...POOL_OPTIONS, connect: this.#connector(String(origin), timeoutSeconds) }),
      });
    this.#agents.set(timeoutSeconds, agent);
    return agent;
  }

  #connector(origin: string, timeoutSeconds: number): buildConnector.connector {
    const destination = parseDestination(origin);
    let passed: string[] = [];
    const lookup: LookupFunction = (_host, _options, answer) => {
      const addresses = passed.map((address) => ({ address, family: isIP(address) }));
      setImmediate(answer, null, addresses);
    };
    const connect = buildConnector({
      lookup,
      autoSelectFamily: true,
      // Node drops one address for the next after this long. Its default, 250 ms, is too short for a distant host.
      autoSelectFamilyAttemptTimeout: Math.min(2500, timeoutSeconds * 300),
      timeout: timeoutSeconds * 1000 + 1000,
      ca: this.ca,
    });

    // The guard runs here and not in `lookup`, which Node skips for an IP literal.
    return (options, done) => {
      this.guard
        .addressesOf(destination)
        .then((addresses) => {
          passed = addresses;
          connect(options, done);
        })
        .catch((error) => done(error, null));
    };
  }
}
