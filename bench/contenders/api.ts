import { Pool } from 'undici';

export interface Call {
  account?: string;
  body?: string | object;
  idempotencyKey?: string;
}

/** A keep-alive client of a contender's API. Any answer but a 2xx fails the run. */
export class Api {
  readonly #pool: Pool;

  constructor(
    url: string,
    private readonly key: string,
  ) {
    this.#pool = new Pool(url, { headersTimeout: 120_000 });
  }

  async call<Reply>(method: string, path: string, { account, body, idempotencyKey }: Call = {}): Promise<Reply> {
    const reply = await this.#pool.request({
      method,
      path,
      headers: { authorization: `Bearer ${this.key}`, 'postrider-account': account, 'idempotency-key': idempotencyKey },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
    const text = await reply.body.text();
    if (reply.statusCode >= 300) throw new Error(`${method} ${path} answered ${reply.statusCode}: ${text}`);
    return String(reply.headers['content-type']).includes('json') ? JSON.parse(text) : (text as Reply);
  }

  close(): Promise<void> {
    return this.#pool.destroy();
  }
}
