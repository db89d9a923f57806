/** What another clock showed, at some moment between two readings of `performance.now()`. */
export interface ClockReading {
  time: number;
  askedAt: number;
  answeredAt: number;
}

/**
 * The time that all processes agree on, which is MongoDB's. Between readings it runs on the process's timer, so setting
 * the process's own clock changes nothing.
 */
export class Clock {
  #origin = performance.timeOrigin;

  /** In milliseconds, like `Date.now()`. */
  now(): number {
    return Math.floor(this.#origin + performance.now());
  }

  date(fromNowMs = 0): Date {
    return new Date(this.now() + fromNowMs);
  }

  /** How far the process's own clock is ahead. */
  get skewMs(): number {
    // biome-ignore lint/plugin: This is the comparison of the two.
    return Date.now() - this.now();
  }

  /** Moves only as far as the reading proves this clock wrong, so a slow answer does no harm. Gives how far, in ms. */
  correct({ time, askedAt, answeredAt }: ClockReading): number {
    const before = this.#origin;
    // The other clock's time was rounded down.
    this.#origin = Math.min(Math.max(before, time - answeredAt), time + 1 - askedAt);
    return this.#origin - before;
  }
}

export const clock = new Clock();
