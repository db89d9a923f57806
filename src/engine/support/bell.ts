import { orLate } from '../../model/or-late.ts';

/** Wakes one waiter. A ring that comes before the wait is not lost. */
export class Bell {
  #rung = false;
  #answer: (() => void) | undefined;

  ring(): void {
    this.#rung = true;
    this.#answer?.();
  }

  /** Call before looking at whatever rings are about. */
  reset(): void {
    this.#rung = false;
  }

  /** Tells whether it rang. */
  async wait(ms: number): Promise<boolean> {
    if (!this.#rung) {
      const ring = new Promise<void>((resolve) => {
        this.#answer = resolve;
      });
      await orLate(ring, ms);
    }
    return this.#rung;
  }
}
