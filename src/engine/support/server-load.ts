import type { Throttle } from './fair-limiter.ts';

/** A server whose calls take this much longer than at best is not yet busy. */
const HARMLESS_DELAY_MS = 20;
/** With this much delay, an account is down to its fewest slots. */
const HIGH_DELAY_MS = 100;
const MOST_REST_MS = 10_000;
const FORGET_AFTER_MS = 10_000;
/** Lets the best time rise again, should the server have moved further away. */
const BEST_DECAY = 1.001;

interface Strictness {
  /** What an account may hold however busy the server is. */
  fewestSlots: number;
  /** A flooding account's slot rests this many times the delay, for the work that goes on after a call has returned. */
  restFactor: number;
  /** An account floods when it has this many in line. */
  floodsAt?: number;
}

/**
 * How busy MongoDB or Temporal is, judged by how much longer than at best its calls take. While it is busy, and more
 * than one account needs it, a flood is made to wait here. In the server's own queues it would be in front of everyone.
 */
export class ServerLoad {
  #bestMs = Number.POSITIVE_INFINITY;
  #usualMs: number | undefined;
  /** The last two accounts that used the server, the latest first. */
  #users: { account: string; at: number }[] = [];

  /** Learns from a call that is made for these accounts. */
  async timed<Result>(accounts: string[], call: Promise<Result>): Promise<Result> {
    const startedAt = performance.now();
    const result = await call;
    const at = performance.now();
    const tookMs = at - startedAt;
    this.#bestMs = Math.min(this.#bestMs * BEST_DECAY, tookMs);
    this.#usualMs = ((this.#usualMs ?? tookMs) * 7 + tookMs) / 8;
    for (const account of accounts)
      this.#users = [{ account, at }, ...this.#users.filter((user) => user.account !== account).slice(0, 1)];
    return result;
  }

  /** How much other accounts are being delayed. It is 0 if this one has the server to itself. */
  #delayBeside(account: string): number {
    const other = this.#users.find((user) => user.account !== account);
    if (!other || performance.now() - other.at > FORGET_AFTER_MS) return 0;
    return Math.max(0, Number(this.#usualMs) - this.#bestMs - HARMLESS_DELAY_MS);
  }

  throttle({ fewestSlots, restFactor, floodsAt = 8 }: Strictness): Throttle {
    return {
      mostSlots: (account) => fewestSlots * Math.max(1, HIGH_DELAY_MS / this.#delayBeside(account)),
      restMs: (account, waitingCount) =>
        waitingCount < floodsAt ? 0 : Math.min(MOST_REST_MS, restFactor * this.#delayBeside(account)),
    };
  }
}
