import { z } from 'zod';
import { checkFilter, compileFilter, FilterError, type Step, type Test } from './filter.ts';

/** Which events an endpoint or an alert wants. The filter is kept as JSON text. */
export interface Subscription {
  events: string[] | null;
  filter: string | null;
}

export const subscriptionFields = {
  events: z
    .array(z.string().regex(/^([\w\-.:/]{1,128}|[\w\-.:/]{0,127}\*)$/, 'must be an event type, or a prefix and then *'))
    .max(500)
    .nullable()
    .describe('null: every event. A list: only those types; `order.*` matches a prefix.'),
  filter: z
    .unknown()
    .meta({
      type: ['object', 'null'],
      additionalProperties: true,
      description: "A MongoDB-style test of the event's data.",
    })
    .transform((filter, context) => {
      if (filter === null) return null;
      try {
        checkFilter(filter);
        return JSON.stringify(filter);
      } catch (error) {
        if (!(error instanceof FilterError)) throw error;
        context.addIssue({ code: 'custom', message: error.message });
        return z.NEVER;
      }
    }),
};

/** An event being matched. Its data is parsed once, and only if a filter asks. */
export class Candidate {
  #parsed: { value: unknown } | undefined;

  constructor(
    readonly type: string,
    private readonly bytes: Buffer | null,
  ) {}

  get data(): unknown {
    this.#parsed ??= { value: JSON.parse(this.bytes?.toString() ?? 'null') };
    return this.#parsed.value;
  }
}

const STEPS_PER_CALL = 50_000_000;
const MOST_STEPS_PER_TEST = 5_000_000;
const LEAST_STEPS_PER_TEST = 200;
const STEPS_BETWEEN_BREAKS = 200_000;
const OUT_OF_STEPS = Symbol('out of steps');

/**
 * Bounds the work that filters can add to one call. A test that runs out of steps counts as a match:
 * an extra webhook to the account's own endpoint is better than a lost one or a stalled publisher.
 */
export class FilterBudget {
  #spent = 0;
  #stopAt = 0;
  #breakAt = STEPS_BETWEEN_BREAKS;

  readonly #step: Step = () => {
    if (++this.#spent > this.#stopAt) throw OUT_OF_STEPS;
  };

  passes(test: Test, data: unknown): boolean {
    const left = Math.min(STEPS_PER_CALL - this.#spent, MOST_STEPS_PER_TEST);
    this.#stopAt = this.#spent + Math.max(left, LEAST_STEPS_PER_TEST);
    try {
      return test(data, this.#step);
    } catch (error) {
      if (error === OUT_OF_STEPS) return true;
      throw error;
    }
  }

  /** True now and then, when the caller should let other requests run. */
  takeBreak(): boolean {
    if (this.#spent < this.#breakAt) return false;
    this.#breakAt = this.#spent + STEPS_BETWEEN_BREAKS;
    return true;
  }
}

export type Matcher = (event: Candidate, budget: FilterBudget) => boolean;

export function compileSubscription({ events, filter }: Subscription): Matcher {
  const names = new Set(events);
  const prefixes = [...names].filter((name) => name.endsWith('*')).map((name) => name.slice(0, -1));
  const test = filter === null ? undefined : compileFilter(JSON.parse(filter));
  const wantsType = (type: string) => !events || names.has(type) || prefixes.some((prefix) => type.startsWith(prefix));
  return (event, budget) => wantsType(event.type) && (!test || budget.passes(test, event.data));
}
