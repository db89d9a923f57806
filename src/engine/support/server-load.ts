import { LRUCache } from 'lru-cache';
import type { Throttle } from './fair-limiter.ts';

/** A server whose calls take this much longer than at best is not yet busy. */
const HARMLESS_DELAY_MS = 20;
/** A burst shows in the server's times only once it is queued there, so an account's slots start few and double. */
const DOUBLING_MS = 1000;
/** An account that has asked for no further slot for this long starts with few again. */
const BURST_ENDS_MS = 5000;
/** Rests grow no further past this. A server may be slow for reasons that no rest mends, and a busy account must get on. */
const MOST_DELAY_MS = 300;
/** How many an account must have in line to count as flooding, unless a limiter says otherwise. */
const FLOOD = 8;
const ACTIVE_FOR_MS = 30_000;
/** Lets the best time rise again, should the server have moved further away. */
const BEST_DECAY = 1.001;

/** Nobody waits for the work that deleted accounts leave, so they all have one share, under this name. */
export const DELETED_ACCOUNTS = 'deleted';

/** Tells whether an account has the installation to itself. */
export class ActiveAccounts {
  /** The latest first. */
  #lastTwo: { account: string; at: number }[] = [];

  note(account: string): void {
    const other = this.#otherThan(account);
    this.#lastTwo = [{ account, at: performance.now() }, ...(other ? [other] : [])];
  }

  isAlone(account: string): boolean {
    const other = this.#otherThan(account);
    return !other || performance.now() - other.at > ACTIVE_FOR_MS;
  }

  #otherThan(account: string) {
    return this.#lastTwo.find((each) => each.account !== account);
  }
}

interface Strictness {
  /** What an account may hold however busy the server is. */
  fewestSlots: number;
  /** A flooding account's slot rests this many times the delay, for the work that goes on after a call has returned. */
  restFactor: number;
  /** With fewer than this in line, an account does not rest. */
  floodsAt?: number;
}

/**
 * How busy MongoDB or Temporal is, judged by how much longer than at best its calls take. While it is busy, and more
 * than one account needs it, a flood is made to wait here. In the server's own queues it would be in front of everyone.
 */
export class ServerLoad {
  #bestMs = Number.POSITIVE_INFINITY;
  #usualMs: number | undefined;

  constructor(private readonly accounts: ActiveAccounts) {}

  /** Learns from a call, unless its result shows that the time was not all the server's. */
  async timed<Result>(call: Promise<Result>, counts = (_: Result) => true): Promise<Result> {
    const startedAt = performance.now();
    const result = await call;
    if (!counts(result)) return result;
    const tookMs = performance.now() - startedAt;
    this.#bestMs = Math.min(this.#bestMs * BEST_DECAY, tookMs);
    // It rises faster than it falls, or each rest would be followed by a burst.
    const usualMs = this.#usualMs ?? tookMs;
    this.#usualMs = usualMs + (tookMs - usualMs) / (tookMs > usualMs ? 3 : 10);
    return result;
  }

  throttle({ fewestSlots, restFactor, floodsAt = FLOOD }: Strictness): Throttle {
    const calmSince = new LRUCache<string, number>({ max: 10_000, ttl: BURST_ENDS_MS });
    return {
      floodsAt,
      mostSlots: (account) => {
        if (this.accounts.isAlone(account)) return Number.POSITIVE_INFINITY;
        const now = performance.now();
        const since = this.#delayMs > 0 ? now : (calmSince.get(account) ?? now);
        calmSince.set(account, since);
        return fewestSlots * 2 ** ((now - since) / DOUBLING_MS);
      },
      restMs: (account) => (this.accounts.isAlone(account) ? 0 : restFactor * Math.min(MOST_DELAY_MS, this.#delayMs)),
    };
  }

  get #delayMs(): number {
    return Math.max(0, (this.#usualMs ?? 0) - this.#bestMs - HARMLESS_DELAY_MS);
  }
}
