import type { Member } from './member.ts';
import { PATIENCE_MS, sleep } from './wait.ts';

export const ADMIN_KEY = 'the-admin-key-of-the-fault-suite';
const REPLY_PATIENCE_MS = 90_000;
const RETRY_MS = 250;

export interface Reply<Body> {
  /** 0 when no answer came. */
  status: number;
  body: Body;
}

export interface CallOptions {
  /** A string goes as it is. */
  body?: unknown;
  key?: string | undefined;
}

interface Surroundings {
  apis: Member[];
  over: AbortSignal;
  complain(violation: string): void;
}

const isPassing = ({ status }: Reply<unknown>) => status === 0 || status === 429 || status >= 500;

/** The admin key on one account, through each API process in turn. A 500 is always a violation. */
export class Api {
  /** How many calls got each status. */
  readonly statuses = new Map<number, number>();
  #calls = 0;

  constructor(
    private readonly around: Surroundings,
    readonly account: string,
  ) {}

  get headers(): Record<string, string> {
    return { Authorization: `Bearer ${ADMIN_KEY}`, 'Postrider-Account': this.account };
  }

  /** One try. */
  async call<Body>(method: string, path: string, options: CallOptions = {}): Promise<Reply<Body>> {
    const { apis, over, complain } = this.around;
    over.throwIfAborted();
    const up = apis.flatMap(({ url }) => url ?? []);
    const url = up[this.#calls++ % up.length];
    const answer = url && (await this.#fetch(method, url + path, options).catch(() => undefined));
    const status = answer ? answer.response.status : 0;
    this.statuses.set(status, (this.statuses.get(status) ?? 0) + 1);
    if (!answer) return { status, body: undefined as Body };
    if (status === 500) complain(`${method} ${path.split('?')[0]} answered 500`);
    if ([429, 503].includes(status) && !answer.response.headers.has('Retry-After')) {
      complain(`a ${status} had no Retry-After`);
    }
    return { status, body: answer.text && JSON.parse(answer.text) };
  }

  /** Tries again, as a good client would, until the call succeeds. */
  async insist<Body>(method: string, path: string, options?: CallOptions): Promise<Body> {
    const deadline = Date.now() + PATIENCE_MS;
    for (;;) {
      const reply = await this.call<Body>(method, path, options);
      if (reply.status >= 200 && reply.status < 300) return reply.body;
      if (!isPassing(reply) || Date.now() > deadline) {
        throw new Error(`${method} ${path} answered ${reply.status}: ${JSON.stringify(reply.body)}`);
      }
      await sleep(RETRY_MS);
    }
  }

  get<Body>(path: string): Promise<Body> {
    return this.insist('GET', path);
  }

  post<Body>(path: string, body: object = {}, key?: string): Promise<Body> {
    return this.insist('POST', path, { body, key });
  }

  async list<Row>(path: string, query: Record<string, string> = {}): Promise<Row[]> {
    const rows: Row[] = [];
    for (let cursor: string | null = ''; cursor !== null; ) {
      const page: { data: Row[]; next_cursor: string | null } = await this.get(
        `${path}?${new URLSearchParams({ ...query, limit: '1000', cursor })}`,
      );
      rows.push(...page.data);
      cursor = page.next_cursor;
    }
    return rows;
  }

  async #fetch(method: string, url: string, { body, key }: CallOptions) {
    const response = await fetch(url, {
      method,
      headers: { ...this.headers, ...(key && { 'Idempotency-Key': key }) },
      body: typeof body === 'string' ? body : JSON.stringify(body),
      signal: AbortSignal.timeout(REPLY_PATIENCE_MS),
    });
    return { response, text: await response.text() };
  }
}
