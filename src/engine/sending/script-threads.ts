import { availableParallelism } from 'node:os';
import { LRUCache } from 'lru-cache';
import type { Piscina } from 'piscina';
import { builtFile } from '../../model/built-file.ts';
import type { AccountKey } from '../../model/ids.ts';
import { type Job, type JobResult, TOO_LONG } from '../../wire/transform/job.ts';
import { FairLimiter } from '../support/fair-limiter.ts';

const BRIEF_THREADS = 4;
/** Slow scripts can keep these busy for ever, so they get half of the cores at most. */
const SLOW_THREADS = Math.max(1, Math.min(4, Math.floor(availableParallelism() / 2)));
const IDLE_MS = 60_000;
const PATIENCE_MS = 5000;
const COUNTS_AS_SLOW_MS = 60_000;

/**
 * Runs scripts off the main thread, in two lanes that accounts share fairly. A run starts in the brief lane. If it takes
 * long, it is cut off and starts over in the slow lane, where its account's next runs go too. So slow scripts wait only
 * for each other. A script has no effects, so starting over is harmless.
 */
export class ScriptThreads {
  /** A thread that is stuck where QuickJS does not check the time is ended after `stuckMs`. */
  readonly #brief = { slots: new FairLimiter(BRIEF_THREADS), stuckMs: 1000, isBrief: true };
  readonly #slow = { slots: new FairLimiter(SLOW_THREADS), stuckMs: 8000, isBrief: false };
  readonly #slowAccounts = new LRUCache<AccountKey, true>({ max: 10_000, ttl: COUNTS_AS_SLOW_MS });
  #pool: Promise<Piscina<Job, JobResult>> | undefined;
  #isClosed = false;

  /** Undefined if the account got no turn in time. */
  async run(account: AccountKey, job: Job): Promise<JobResult | undefined> {
    const wasSlow = this.#slowAccounts.has(account);
    if (!wasSlow) {
      const result = await this.#runIn('brief', account, job);
      if (result?.isSlow) this.#slowAccounts.set(account, true);
      if (!result?.isCutOff) return result;
    }
    const result = await this.#runIn('slow', account, job);
    if (result?.isSlow) this.#slowAccounts.set(account, true);
    // It was the machine that was slow, or the start of a thread.
    else if (result && !wasSlow) this.#slowAccounts.delete(account);
    return result;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await (await this.#pool)?.destroy();
  }

  async #runIn(lane: 'brief' | 'slow', account: AccountKey, job: Job): Promise<JobResult | undefined> {
    const { slots, stuckMs, isBrief } = lane === 'brief' ? this.#brief : this.#slow;
    const release = await slots.acquireWithin(account, 1, PATIENCE_MS);
    if (!release) return undefined;
    const stuck = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    try {
      const pool = await this.#startedPool();
      if (this.#isClosed) return undefined;
      timer = setTimeout(() => stuck.abort(), stuckMs);
      return await pool.run({ ...job, isBrief }, { signal: stuck.signal });
    } catch (error) {
      if (stuck.signal.aborted) return { problem: TOO_LONG, isSlow: true, isCutOff: true, logs: [] };
      if (this.#isClosed) return undefined;
      throw error;
    } finally {
      clearTimeout(timer);
      release();
    }
  }

  #startedPool() {
    this.#pool ??= import('piscina').then(
      ({ Piscina }) =>
        new Piscina({
          filename: builtFile('transform-thread.js'),
          minThreads: 0,
          maxThreads: BRIEF_THREADS + SLOW_THREADS,
          idleTimeout: IDLE_MS,
          recordTiming: false,
        }),
    );
    return this.#pool;
  }
}
