import { FLOOD, type Throttle } from './fair-limiter.ts';

/** A server whose calls take this much longer than at best is not yet busy. */
const HARMLESS_DELAY_MS = 20;
/** When calls take this long, an account is down to its fewest slots. */
const SLOW_MS = 100;
/** Rests grow no further past this. A server may be slow for reasons that no rest mends, and a busy account must get on. */
const MOST_DELAY_MS = 300;
const ACTIVE_FOR_MS = 30_000;
/** Lets the best time rise again, should the server have moved further away. */
const BEST_DECAY = 1.001;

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

  /** Learns from a call. */
  async timed<Result>(call: Promise<Result>): Promise<Result> {
    const startedAt = performance.now();
    const result = await call;
    const tookMs = performance.now() - startedAt;
    this.#bestMs = Math.min(this.#bestMs * BEST_DECAY, tookMs);
    // It rises faster than it falls, or each rest would be followed by a burst.
    const usualMs = this.#usualMs ?? tookMs;
    this.#usualMs = usualMs + (tookMs - usualMs) / (tookMs > usualMs ? 3 : 10);
    return result;
  }

  throttle({ fewestSlots, restFactor, floodsAt = FLOOD }: Strictness): Throttle {
    const usualMsBeside = (account: string) => (this.accounts.isAlone(account) ? 0 : (this.#usualMs ?? 0));
    return {
      mostSlots: (account) => fewestSlots * Math.max(1, SLOW_MS / usualMsBeside(account)),
      restMs: (account, waitingCount) => {
        const delayMs = usualMsBeside(account) - this.#bestMs - HARMLESS_DELAY_MS;
        return waitingCount < floodsAt || delayMs <= 0 ? 0 : restFactor * Math.min(MOST_DELAY_MS, delayMs);
      },
    };
  }
}
