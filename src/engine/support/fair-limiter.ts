import { addAbortListener } from 'node:events';

/** Gives the slots back. Those that went `unused` caused no work, so they need no rest. */
export type Release = (how?: 'unused') => void;

/** Holds an account to less than its share. */
export interface Throttle {
  mostSlots(account: string): number;
  /** An account floods when it has this many in line. */
  floodsAt: number;
  /** For how long slots that a flood gives back go on counting against it. Others may have them at once. */
  restMs(account: string): number;
}

interface Waiting {
  slots: number;
  admit(release: Release): void;
}

/** The part of the slots that is kept for accounts that hold none. */
const RESERVE = 0.25;
/** Floods share what one would get, up to this many. Past that, rests would outlast the load that caused them. */
const MOST_FLOODS = 4;

/**
 * Shares a number of slots among accounts. No account may hold more than it leaves free, so one alone gets half and
 * two get a third each. The last quarter goes only to accounts that hold nothing. Accounts that wait are served in
 * rotation.
 */
export class FairLimiter {
  #free: number;
  readonly #reserve: number;
  readonly #held = new Map<string, number>();
  readonly #waiting = new Map<string, Set<Waiting>>();
  readonly #waitingKeys = new Set<string>();

  constructor(
    slots: number,
    private readonly throttle?: Throttle,
  ) {
    this.#free = slots;
    this.#reserve = slots * RESERVE;
  }

  hasRoom(account: string, slots = 1): boolean {
    const held = this.#held.get(account) ?? 0;
    const left = this.#free - slots;
    if (held === 0) return left >= 0;
    if (this.throttle && held + slots > this.throttle.mostSlots(account)) return false;
    return left >= Math.max(held + slots, this.#reserve);
  }

  waitingCount(account: string): number {
    return this.#waiting.get(account)?.size ?? 0;
  }

  /** Undefined if the account would have to wait. */
  tryAcquire(account: string, slots = 1): Release | undefined {
    return this.hasRoom(account, slots) && !this.#waiting.has(account) ? this.#take(account, slots) : undefined;
  }

  /** For work that goes on elsewhere: takes a slot only for its rest. Tells whether the account had one. */
  tryPass(account: string): boolean {
    const release = this.tryAcquire(account);
    release?.();
    return release !== undefined;
  }

  /** Waits for the slots. Undefined if `giveUp` aborts first. */
  acquire(account: string, slots = 1, giveUp?: AbortSignal): Promise<Release | undefined> {
    return new Promise((resolve) => {
      const release = this.tryAcquire(account, slots);
      if (release) return resolve(release);

      const line = this.#waiting.get(account) ?? new Set();
      const listener =
        giveUp &&
        addAbortListener(giveUp, () => {
          if (line.delete(waiting) && line.size === 0) this.#waiting.delete(account);
          resolve(undefined);
        });
      const waiting: Waiting = {
        slots,
        admit(given) {
          listener?.[Symbol.dispose]();
          resolve(given);
        },
      };
      this.#waiting.set(account, line.add(waiting));
    });
  }

  async acquireWithin(account: string, slots: number, ms: number): Promise<Release | undefined> {
    return (
      this.tryAcquire(account, slots) ?? (ms > 0 ? this.acquire(account, slots, AbortSignal.timeout(ms)) : undefined)
    );
  }

  /**
   * Runs the job in one slot, which it may say went `unused`. Does nothing if a job with this key is still waiting for
   * its slot.
   */
  async runOnce(account: string, key: string, job: () => Promise<unknown>): Promise<void> {
    if (this.#waitingKeys.has(key)) return;
    this.#waitingKeys.add(key);
    const release = await this.acquire(account);
    this.#waitingKeys.delete(key);
    let result: unknown;
    try {
      result = await job();
    } finally {
      release?.(result === 'unused' ? result : undefined);
    }
  }

  #take(account: string, slots: number): Release {
    this.#free -= slots;
    this.#count(account, slots);
    const endRest = () => {
      this.#count(account, -slots);
      this.#admitWaiting();
    };
    return (how) => {
      const restMs = how === 'unused' ? 0 : this.#restMs(account);
      this.#free += slots;
      if (!restMs) return endRest();
      setTimeout(endRest, restMs).unref();
      this.#admitWaiting();
    };
  }

  #restMs(account: string): number {
    const { throttle } = this;
    const restMs = throttle && this.waitingCount(account) >= throttle.floodsAt ? throttle.restMs(account) : 0;
    if (!throttle || restMs === 0) return 0;
    let floods = 0;
    for (const line of this.#waiting.values()) if (line.size >= throttle.floodsAt && ++floods === MOST_FLOODS) break;
    return restMs * Math.max(1, floods);
  }

  #count(account: string, slots: number): void {
    const held = (this.#held.get(account) ?? 0) + slots;
    if (held > 0) this.#held.set(account, held);
    else this.#held.delete(account);
  }

  #admitWaiting(): void {
    // An account that is served goes to the end of the map, where this loop meets it again.
    for (const [account, line] of this.#waiting) {
      if (this.#free === 0) return;
      const [first] = line;
      if (!first || !this.hasRoom(account, first.slots)) continue;
      line.delete(first);
      this.#waiting.delete(account);
      if (line.size > 0) this.#waiting.set(account, line);
      first.admit(this.#take(account, first.slots));
    }
  }
}
