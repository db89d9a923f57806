interface Limits {
  fewest: number;
  first: number;
  most: number;
  /** A job that takes longer has spent its time in queues. */
  slowMs: number;
}

/**
 * Runs jobs a few at a time, and serves their owners in turn, so that one's hundreds do not hold up another's one.
 * More run at once while they end promptly, and fewer while they do not.
 */
export class FairLane {
  readonly #waiting = new Map<string, (() => void)[]>();
  #running = 0;
  #limit: number;

  constructor(private readonly limits: Limits) {
    this.#limit = limits.first;
  }

  /** A job that found no work gives false, and says nothing about speed. */
  async run<Result>(owner: string, job: () => Promise<Result>): Promise<Result> {
    await new Promise<void>((start) => {
      if (!this.#waiting.get(owner)?.push(start)) this.#waiting.set(owner, [start]);
      this.#startNext();
    });
    const { fewest, most, slowMs } = this.limits;
    const startedAt = performance.now();
    let worked = false;
    try {
      const result = await job();
      worked = result !== false;
      return result;
    } finally {
      const step = performance.now() - startedAt > slowMs ? -1 : Number(worked && this.#waiting.size > 0);
      this.#limit = Math.min(most, Math.max(fewest, this.#limit + step));
      this.#running--;
      this.#startNext();
    }
  }

  #startNext(): void {
    // An owner that is put back goes to the end, where this loop meets it again.
    for (const [owner, starts] of this.#waiting) {
      if (this.#running >= this.#limit) return;
      this.#running++;
      starts.shift()?.();
      this.#waiting.delete(owner);
      if (starts.length > 0) this.#waiting.set(owner, starts);
    }
  }
}
