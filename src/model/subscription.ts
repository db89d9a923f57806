import { z } from 'zod';
import { stringifyExact } from './exact-json.ts';
import { compileFilter, FilterError, storedFilter, type Test } from './filter.ts';
import { FilterData } from './filter-data.ts';
import { parseValue } from './filter-values.ts';
import { FilterWork, type Verdict } from './filter-work.ts';
import { TypeIndex } from './type-index.ts';
import { typePattern } from './type-pattern.ts';

/** Which events an endpoint or an alert wants. The filter is kept as JSON text. */
export interface Subscription {
  events: string[] | null;
  filter: string | null;
  /** With any, only events in one of them. */
  channels?: string[] | null | undefined;
}

export const subscriptionFields = {
  events: z
    .array(typePattern)
    .max(500)
    .nullable()
    .describe('null: every event. A list: only those types; `*` stands for any text, as in `order.*` or `*.created`.'),
  filter: z
    .unknown()
    .meta({
      type: ['object', 'null'],
      additionalProperties: true,
      description: "A MongoDB-style test of the event's data.",
    })
    .transform((filter, context) => {
      try {
        // A request's filter comes as its bytes, so that no integer has been rounded.
        return storedFilter(Buffer.isBuffer(filter) ? filter.toString() : stringifyExact(filter ?? null));
      } catch (error) {
        if (!(error instanceof FilterError)) throw error;
        context.addIssue({ code: 'custom', message: error.message });
        return z.NEVER;
      }
    }),
};

/** An event being matched. Its data is parsed once, and only if a filter asks. */
export class Candidate {
  #data: FilterData | undefined;

  constructor(
    readonly type: string,
    private readonly bytes: Buffer | null,
    readonly work = new FilterWork(),
    readonly channels: string[] = [],
  ) {}

  get data(): FilterData {
    this.#data ??= new FilterData(this.bytes, this.work);
    return this.#data;
  }
}

/** Throws or rejects with a refusal if the event's work passes its limit. */
export type Matcher = (event: Candidate) => Verdict;

const COMPILING_STEPS_PER_CHARACTER = 4;

export function compileSubscription(subscription: Subscription): Matcher {
  const types = new TypeIndex<Subscription>();
  types.add(subscription, subscription.events);
  const meetsConditions = compileConditions(subscription);
  return (event) => {
    const { subscribers, steps } = types.find(event.type);
    event.work.hastenBreak(steps);
    return subscribers.size > 0 && meetsConditions(event);
  };
}

/** Tests all but the event's type. */
export function compileConditions({ filter, channels }: Subscription): Matcher {
  let test: Test | undefined;

  return (event) => {
    const { work } = event;
    if (channels && !channels.some((channel) => event.channels.includes(channel))) return false;
    if (filter === null) return true;
    // At first use, so that there are breaks between an account's thousand filters.
    if (!test) work.hastenBreak(filter.length * COMPILING_STEPS_PER_CHARACTER);
    test ??= compileFilter(parseValue(filter));
    return test(event.data.root, event.data);
  };
}
