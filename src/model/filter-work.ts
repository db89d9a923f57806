import { setImmediate } from 'node:timers/promises';
import { invalid } from './refusal.ts';

/** A step is about one value looked at, or one condition tested. */
export const MAX_BATCH_STEPS = 100_000_000;
/** Far higher, since a publisher can split a batch but not an event. */
const MAX_EVENT_STEPS = 2_000_000_000;
const STEPS_BETWEEN_BREAKS = 20_000;

/** For the whole process: many short calls in a row hold the event loop just as one long call does. */
let stepsSinceBreak = 0;

/** An answer, or the promise of one if the work took a break. Most take none, and a promise for each would be slow. */
export type Verdict = boolean | Promise<boolean>;

export const eventTooCostly = () =>
  invalid(
    'data',
    "has lists too long to test against this account's filters. Shorten them, or use fewer $elemMatch and list positions in the filters",
  );

const batchTooCostly = () =>
  invalid(
    'events',
    `take more than ${MAX_BATCH_STEPS / 1e6} million steps to test against this account's filters. Publish fewer at once`,
  );

/** The work that filters do for one call. It lets other requests run now and then, and throws a refusal at its limit. */
export class FilterWork {
  #steps = 0;
  readonly #limit: number;
  readonly #refusal: () => Error;

  constructor(of: 'event' | 'batch' = 'event') {
    this.#limit = of === 'batch' ? MAX_BATCH_STEPS : MAX_EVENT_STEPS;
    this.#refusal = of === 'batch' ? batchTooCostly : eventTooCostly;
  }

  get steps(): number {
    return this.#steps;
  }

  spend(steps: number): void {
    stepsSinceBreak += steps;
    this.#steps += steps;
    if (this.#steps > this.#limit) throw this.#refusal();
  }

  /** For work that other limits bound: it brings the next break nearer, and refuses nothing. */
  hastenBreak(steps: number): void {
    stepsSinceBreak += steps;
  }

  /** Lets other requests run, if it is time to. */
  async breakIfDue(): Promise<void> {
    if (stepsSinceBreak <= STEPS_BETWEEN_BREAKS) return;
    await setImmediate();
    stepsSinceBreak = 0;
  }

  /** Like `items.some(test)`, with breaks. */
  some<Item>(items: readonly Item[], test: (item: Item) => Verdict, from = 0): Verdict {
    for (let index = from; index < items.length; index++) {
      if (stepsSinceBreak > STEPS_BETWEEN_BREAKS) return this.#afterBreak(items, test, index);
      this.spend(1);
      const verdict = test(items[index] as Item);
      if (verdict === true) return true;
      if (verdict !== false) return this.#after(verdict, items, test, index + 1);
    }
    return false;
  }

  async #afterBreak<Item>(items: readonly Item[], test: (item: Item) => Verdict, from: number): Promise<boolean> {
    await this.breakIfDue();
    return this.some(items, test, from);
  }

  async #after<Item>(verdict: Promise<boolean>, items: readonly Item[], test: (item: Item) => Verdict, from: number) {
    return (await verdict) || this.some(items, test, from);
  }
}

/** Goes on with a verdict as soon as it is known. */
export const whenKnown = (verdict: Verdict, next: (passed: boolean) => boolean): Verdict =>
  typeof verdict === 'boolean' ? next(verdict) : verdict.then(next);
