import { hash } from 'node:crypto';
import type { Piscina } from 'piscina';
import { builtFile } from '../model/built-file.ts';
import type { Endpoint } from '../model/endpoint.ts';
import type { AccountKey } from '../model/ids.ts';
import { invalid, Refusal } from '../model/refusal.ts';
import { eventOf, type Message } from '../wire/formats/format.ts';
import { renderBody } from '../wire/render.ts';
import type { Job, JobResult } from '../wire/transform/job.ts';
import { readOutput, type Transformed } from '../wire/transform/output.ts';
import { FairLimiter } from './support/fair-limiter.ts';

/** One account gets two of them at most. They are started as needed. */
const THREADS = 4;
const IDLE_MS = 60_000;
const PATIENCE_MS = 5000;
/** A thread that is stuck where QuickJS does not check the time is ended. This covers starting one, too. */
const STUCK_MS = 8000;
const SLOW_MS = 50;
const REST_FACTOR = 3;

const busy = () => new Refusal('rate_limited', "This account's transformations are busy.", { retryAfterSeconds: 2 });

/** Runs customers' scripts off the main thread, each account within its share. */
export class Transformer {
  readonly #slots = new FairLimiter(THREADS);
  #pool: Promise<Piscina<Job, JobResult>> | undefined;

  constructor(private readonly brand: string) {}

  /** Refuses a script that does not compile, or has no handler. */
  async check(account: AccountKey, script: string): Promise<void> {
    const result = await this.#run(account, { script });
    if (!result) throw busy();
    if ('problem' in result) throw invalid('transformation', `cannot be used. ${result.problem}`);
  }

  /** What the endpoint's script makes of a message. Undefined if the account got no turn in time. */
  async apply(endpoint: Endpoint, message: Message): Promise<Transformed | undefined> {
    const { id, type, createdAt } = eventOf(message);
    const digest = hash('sha256', id, 'buffer');
    const payload = renderBody(this.brand, endpoint.format, message, createdAt).toString();
    const seed = [0, 4, 8, 12].map((at) => digest.readInt32LE(at));
    const input = { eventType: type, payload, url: endpoint.url, time: createdAt.getTime(), seed };
    const result = await this.#run(endpoint.account, { script: endpoint.transformation as string, input });
    return result && ('problem' in result ? result : readOutput(result.output, endpoint, this.brand));
  }

  /** The same for a person who is waiting. */
  async applyNow(endpoint: Endpoint, message: Message): Promise<Transformed> {
    const transformed = await this.apply(endpoint, message);
    if (!transformed) throw busy();
    return transformed;
  }

  async close(): Promise<void> {
    await (await this.#pool)?.destroy();
  }

  async #run(account: AccountKey, job: Job): Promise<JobResult | undefined> {
    const release = await this.#slots.acquireWithin(account, 1, PATIENCE_MS);
    if (!release) return undefined;
    const stuck = new AbortController();
    const timer = setTimeout(() => stuck.abort(), STUCK_MS);
    let tookMs = STUCK_MS;
    try {
      this.#pool ??= import('piscina').then(
        ({ Piscina }) =>
          new Piscina({
            filename: builtFile('transform-thread.js'),
            minThreads: 0,
            maxThreads: THREADS,
            idleTimeout: IDLE_MS,
            recordTiming: false,
          }),
      );
      const result = await (await this.#pool).run(job, { signal: stuck.signal });
      tookMs = result.tookMs;
      return result;
    } catch (error) {
      if (stuck.signal.aborted) return { problem: 'It ran for too long.', tookMs };
      throw error;
    } finally {
      clearTimeout(timer);
      // Other accounts need the processor too.
      if (tookMs > SLOW_MS) setTimeout(release, Math.min(STUCK_MS, REST_FACTOR * tookMs)).unref();
      else release();
    }
  }
}
