import { FairLimiter } from '../support/fair-limiter.ts';

const SLOTS = 12;
/** Past this, an account's calls are dropped. Their marks stand, and the sweep comes back to them. */
const MOST_WAITING_CALLS = 1000;
/** Calls that take longer than this show that Temporal has more work than it can do. */
const PROMPT_MS = 200;
const REST_FACTOR = 6;
/** An account with this many calls in line has a flood of retries, and rests far longer. */
const FLOOD_CALLS = 50;
const FLOOD_REST_FACTOR = 40;
const MOST_REST_MS = 10_000;

/**
 * Each account's share of Temporal for all that follows a first attempt. A call returns long before Temporal has done
 * the work that it causes. So while Temporal is slow, a slot rests after each use, and a flood of retries waits in
 * MongoDB instead of in Temporal's queues, where it would be in front of every other account.
 */
export class TemporalShare {
  readonly #slots = new FairLimiter(SLOTS);
  #usualCallMs = 0;
  #measuredAt = 0;

  /** Makes the call when the account's turn comes, unless one for this delivery is already waiting. */
  async call({ _id, account }: { _id: string; account: string }, call: () => Promise<unknown>): Promise<void> {
    if (this.#slots.waitingCount(account) >= MOST_WAITING_CALLS) return;
    await this.#slots.runOnce(account, _id, call, () => this.#restMs(account));
  }

  /** Whether one of the account's workflows may set a short timer now, which is as much work as a call. */
  tryTimer(account: string): boolean {
    const restMs = this.#restMs(account);
    if (restMs === 0) return true;
    const release = this.#slots.tryAcquire(account);
    if (release) setTimeout(release, restMs).unref();
    return release !== undefined;
  }

  /** Learns from a call how busy Temporal is. */
  async timed<Result>(call: Promise<Result>): Promise<Result> {
    const startedAt = performance.now();
    const result = await call;
    this.#measuredAt = performance.now();
    this.#usualCallMs += (this.#measuredAt - startedAt - this.#usualCallMs) / 8;
    return result;
  }

  #restMs(account: string): number {
    const isSlow = this.#usualCallMs > PROMPT_MS && performance.now() - this.#measuredAt < MOST_REST_MS;
    const factor = this.#slots.waitingCount(account) >= FLOOD_CALLS ? FLOOD_REST_FACTOR : REST_FACTOR;
    return isSlow ? Math.min(MOST_REST_MS, factor * this.#usualCallMs) : 0;
  }
}
