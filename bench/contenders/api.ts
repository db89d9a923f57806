import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'undici';

export interface Call {
  account?: string;
  body?: string | object;
  idempotencyKey?: string;
}

const KEYED_TRIES = 5;

/** A keep-alive client of a contender's API. Any answer but a 2xx fails the run, unless it asks a keyed call to wait. */
export class Api {
  readonly #pools: Pool[];

  constructor(
    readonly url: string,
    readonly key: string,
    /** Further APIs of the same installation. */
    others: string[] = [],
  ) {
    this.#pools = [url, ...others].map((each) => new Pool(each, { headersTimeout: 120_000 }));
  }

  get #pool(): Pool {
    return this.#pools[Math.floor(Math.random() * this.#pools.length)] as Pool;
  }

  async call<Reply>(method: string, path: string, call: Call = {}, tries = 1): Promise<Reply> {
    const { account, body, idempotencyKey } = call;
    const reply = await this.#pool.request({
      method,
      path,
      headers: { authorization: `Bearer ${this.key}`, 'postrider-account': account, 'idempotency-key': idempotencyKey },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
    const text = await reply.body.text();
    const waitSeconds = Number(reply.headers['retry-after']);
    if (idempotencyKey && waitSeconds && tries < KEYED_TRIES) {
      return sleep(waitSeconds * 1000).then(() => this.call(method, path, call, tries + 1));
    }
    if (reply.statusCode >= 300) throw new Error(`${method} ${path} answered ${reply.statusCode}: ${text}`);
    return String(reply.headers['content-type']).includes('json') ? JSON.parse(text) : (text as Reply);
  }

  /** A GET whose body is read and thrown away. Gives false for a 429. */
  async discard(path: string, account: string): Promise<boolean> {
    const headers = { authorization: `Bearer ${this.key}`, 'postrider-account': account };
    const { statusCode, body } = await this.#pool.request({ method: 'GET', path, headers });
    await body.dump({ limit: Number.MAX_SAFE_INTEGER });
    if (statusCode >= 300 && statusCode !== 429) throw new Error(`GET ${path} answered ${statusCode}`);
    return statusCode !== 429;
  }

  async close(): Promise<void> {
    await Promise.all(this.#pools.map((pool) => pool.destroy()));
  }
}
