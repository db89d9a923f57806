/** An event's data as filters see it. What one filter finds out about a list is kept for all the others. */

import { canonical, isNumber, isObject, isSimple, type Ordered, parseValue, type Wanted } from './filter-values.ts';
import { eventTooCostly, type FilterWork } from './filter-work.ts';

/** Several times what the largest event needs, unless list positions lead to its values by very many paths. */
const MAX_KEPT_VALUES = 8_000_000;
const CHARACTERS_PER_STEP = 8;

export interface PathPart {
  name: string;
  /** Set if the name can also be a position in a list. */
  position: number | undefined;
}

/** What a path leads to: one JSON value, undefined if it is missing, or `Several` once it has met a list. */
export type Found = unknown;

interface Members {
  byName: Map<string, unknown[]>;
  objects: number;
  /** Whether every name is missing somewhere, because a value here can have no members. */
  allMissing: boolean;
}

/** The values at one path. Each view of them is worked out at most once. */
class Several {
  #items: unknown[] | undefined;
  #members: Members | undefined;
  #longestFirst: unknown[][] | undefined;
  #children: Map<string, Several> | undefined;
  #simple: Set<unknown> | undefined;
  #texts: Set<string> | undefined;
  #extremes: Ordered[] | undefined;

  constructor(
    private readonly data: FilterData,
    readonly values: unknown[],
    /** Whether some branch of the data lacks this path, which equals null. */
    private readonly missing: boolean,
  ) {}

  /** The items of those values that are lists. */
  get items(): unknown[] {
    if (!this.#items) {
      const lists = this.values.filter(Array.isArray);
      this.#items = lists.length === 1 ? (lists[0] as unknown[]) : lists.flat();
      this.data.keep(this.values.length + this.#items.length);
    }
    return this.#items;
  }

  get simple(): Set<unknown> {
    this.#simple ??= new Set(
      this.#compared()
        .filter(isSimple)
        .concat(this.missing ? [null] : []),
    );
    return this.#simple;
  }

  get texts(): Set<string> {
    this.#texts ??= new Set(this.#compared().flatMap((value) => (isSimple(value) ? [] : this.data.textOf(value))));
    return this.#texts;
  }

  /** The least and greatest number and string. If any value is beyond a bound, one of these is. */
  get extremes(): Ordered[] {
    if (!this.#extremes) {
      const compared = this.#compared();
      const kinds: Ordered[][] = [compared.filter(isNumber), compared.filter((value) => typeof value === 'string')];
      this.#extremes = kinds.filter((kind) => kind.length > 0).flatMap(endsOf);
    }
    return this.#extremes;
  }

  child({ name, position }: PathPart): Found {
    const known = this.#children?.get(name);
    if (known) return known;
    this.#members ??= this.#groupMembers();
    const named = this.#members.byName.get(name) ?? [];
    const missing = this.#members.allMissing || named.length < this.#members.objects;
    const values = position === undefined ? named : distinct(named.concat(this.#itemsAt(position)));
    if (values.length === 0) return missing ? undefined : new Several(this.data, values, false);
    this.data.keep(values.length);
    const child = new Several(this.data, values, missing);
    this.#children ??= new Map();
    this.#children.set(name, child);
    return child;
  }

  /** A condition on a list also holds if it holds for an item. */
  #compared(): unknown[] {
    this.data.keep(this.values.length + this.items.length);
    return this.values.concat(this.items);
  }

  #groupMembers(): Members {
    const objects = this.#compared().filter(isObject);
    const byName = new Map<string, unknown[]>();
    for (const object of objects) {
      const names = Object.keys(object);
      this.data.keep(names.length);
      for (const name of names) if (!byName.get(name)?.push(object[name])) byName.set(name, [object[name]]);
    }
    const allMissing = this.missing || this.values.some((value) => typeof value !== 'object' || value === null);
    return { byName, objects: objects.length, allMissing };
  }

  #itemsAt(position: number): unknown[] {
    this.#longestFirst ??= this.values.filter(Array.isArray).sort((a, b) => b.length - a.length);
    const items = [];
    for (const list of this.#longestFirst) {
      if (list.length <= position) break;
      items.push(list[position]);
    }
    return items;
  }
}

function endsOf(values: Ordered[]): Ordered[] {
  let least = values[0] as Ordered;
  let greatest = least;
  for (const value of values) {
    if (value < least) least = value;
    if (value > greatest) greatest = value;
  }
  return [least, greatest];
}

/** A name and a position can lead to the same object, and the copies would double at each level. */
function distinct(values: unknown[]): unknown[] {
  const isContainer = (value: unknown) => typeof value === 'object';
  return [...new Set(values.filter(isContainer)), ...values.filter((value) => !isContainer(value))];
}

export class FilterData {
  readonly root: unknown;
  readonly #lists = new Map<unknown[], Several>();
  readonly #texts = new Map<unknown, string>();
  #kept = 0;

  constructor(
    bytes: Buffer | null,
    readonly work: FilterWork,
  ) {
    work.spend(Math.ceil((bytes?.length ?? 0) / CHARACTERS_PER_STEP));
    this.root = parseValue(bytes?.toString() ?? 'null');
  }

  follow(from: unknown, path: PathPart[]): Found {
    let found = this.#opened(from);
    for (const part of path) {
      this.work.spend(1);
      if (found instanceof Several) found = found.child(part);
      else if (isObject(found) && Object.hasOwn(found, part.name)) found = this.#opened(found[part.name]);
      else return undefined;
    }
    return found;
  }

  exists(found: Found): boolean {
    return found instanceof Several ? found.values.length > 0 : found !== undefined;
  }

  /** `wanted` must be simple. */
  equals(found: Found, wanted: unknown): boolean {
    return found instanceof Several ? found.simple.has(wanted) : (found ?? null) === wanted;
  }

  isAmong(found: Found, { simple, texts }: Wanted): boolean {
    if (found instanceof Several) {
      return (
        (simple.size > 0 && this.#overlap(simple, found.simple)) ||
        (texts.size > 0 && this.#overlap(texts, found.texts))
      );
    }
    return isSimple(found) ? simple.has(found ?? null) : texts.size > 0 && texts.has(this.textOf(found));
  }

  /** `isBeyond` must be a test against one bound. */
  someBeyond(found: Found, isBeyond: (value: unknown) => boolean): boolean {
    return found instanceof Several ? found.extremes.some(isBeyond) : isBeyond(found);
  }

  itemsOf(found: Found): unknown[] {
    if (found instanceof Several) return found.items;
    return Array.isArray(found) ? found : [];
  }

  textOf(value: unknown): string {
    if (typeof value === 'bigint') {
      const digits = canonical(value);
      this.work.spend(digits.length);
      return digits;
    }
    let text = this.#texts.get(value);
    if (text === undefined) {
      text = canonical(value);
      this.keep(Math.ceil(text.length / CHARACTERS_PER_STEP));
      this.#texts.set(value, text);
    }
    return text;
  }

  /** Counts values that stay in memory until this event is routed. */
  keep(count: number): void {
    this.work.spend(count);
    this.#kept += count;
    if (this.#kept > MAX_KEPT_VALUES) throw eventTooCostly();
  }

  #opened(value: unknown): Found {
    if (!Array.isArray(value)) return value;
    if (!this.#lists.has(value)) this.#lists.set(value, new Several(this, [value], false));
    return this.#lists.get(value);
  }

  #overlap(one: Set<unknown>, other: Set<unknown>): boolean {
    if (one.size > other.size) return this.#overlap(other, one);
    this.work.spend(one.size);
    for (const value of one) if (other.has(value)) return true;
    return false;
  }
}
