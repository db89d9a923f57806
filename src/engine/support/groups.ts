import { setImmediate } from 'node:timers/promises';
import { orLate } from '../../model/or-late.ts';
import { Rounds } from './rounds.ts';

/** A group that waits on one row's lock does not hold up the next for longer. */
const MOST_WAIT_MS = 200;

/** Gathers the writes that come while one is under way, as a trip to storage costs far more than a row. */
export class Groups<Item, Result> {
  readonly #waiting: { item: Item; resolve(result: Promise<Result>): void }[] = [];
  readonly #rounds = new Rounds(() => this.#writeWaiting());

  constructor(
    /** Gives a result for each item. */
    private readonly write: (items: Item[]) => Promise<Result>[],
    private readonly mostItems: number,
  ) {}

  add(item: Item): Promise<Result> {
    return new Promise((resolve) => {
      this.#waiting.push({ item, resolve });
      this.#rounds.join();
    });
  }

  async #writeWaiting(): Promise<void> {
    // Lets in the others whose timers fire in this turn of the event loop.
    await setImmediate();
    while (this.#waiting.length > 0) {
      const group = this.#waiting.splice(0, this.mostItems);
      const results = this.write(group.map(({ item }) => item));
      for (const [index, result] of results.entries()) group[index]?.resolve(result);
      await orLate(Promise.allSettled(results), MOST_WAIT_MS);
    }
  }
}
