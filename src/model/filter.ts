/** A MongoDB-style test of an event's data. It reads own properties only and runs no code of the caller's. */

import { stringifyExact } from './exact-json.ts';
import type { FilterData, Found } from './filter-data.ts';
import {
  isNumber,
  isObject,
  isSimple,
  type Json,
  MAX_FILTER_BYTES,
  type Ordered,
  parseValue,
  wantedOf,
} from './filter-values.ts';
import { type Verdict, whenKnown } from './filter-work.ts';

const MAX_FILTER_DEPTH = 16;

export class FilterError extends Error {
  override name = 'FilterError';
}

export type Test = (found: Found, data: FilterData) => Verdict;

const isOperator = (name: string) => name.startsWith('$');
const isLogical = (name: string) => name === '$and' || name === '$or';
const opposite = (passed: boolean) => !passed;

const not =
  (test: Test): Test =>
  (found, data) =>
    whenKnown(test(found, data), opposite);
const any =
  (tests: Test[]): Test =>
  (found, data) =>
    data.work.some(tests, (test) => test(found, data));
const all = (tests: Test[]): Test => (tests.length === 1 ? (tests[0] as Test) : not(any(tests.map(not))));

function among(values: unknown[]): Test {
  // The usual case does without sets, as an account's filters may hold half a million conditions.
  const [first] = values;
  if (values.length === 1 && isSimple(first)) return (found, data) => data.equals(found, first);
  const wanted = wantedOf(values);
  return (found, data) => data.isAmong(found, wanted);
}

function atPath(path: string, test: Test): Test {
  const names = path.split('.');
  if (names.includes('')) throw new FilterError(`has an empty name in the path "${path}"`);
  const parts = names.map((name) => ({ name, position: /^(0|[1-9]\d*)$/.test(name) ? Number(name) : undefined }));
  return (found, data) => test(data.follow(found, parts), data);
}

const ORDERINGS = new Map<string, (value: Ordered, bound: Ordered) => boolean>([
  ['$gt', (value, bound) => value > bound],
  ['$gte', (value, bound) => value >= bound],
  ['$lt', (value, bound) => value < bound],
  ['$lte', (value, bound) => value <= bound],
]);

function compileOperator(operator: string, operand: unknown): Test {
  const needs = (what: string) => new FilterError(`needs ${what} after ${operator}`);

  const ordering = ORDERINGS.get(operator);
  if (ordering) {
    if (!isNumber(operand) && typeof operand !== 'string') throw needs('a number or a string');
    const isComparable = isNumber(operand) ? isNumber : (value: unknown) => typeof value === 'string';
    const isBeyond = (value: unknown) => isComparable(value) && ordering(value as Ordered, operand);
    return (found, data) => data.someBeyond(found, isBeyond);
  }
  switch (operator) {
    case '$eq':
      return among([operand]);
    case '$ne':
      return not(among([operand]));
    case '$in':
    case '$nin':
      if (!Array.isArray(operand)) throw needs('a list');
      return operator === '$in' ? among(operand) : not(among(operand));
    case '$exists':
      if (typeof operand !== 'boolean') throw needs('true or false');
      return (found, data) => data.exists(found) === operand;
    case '$not':
      if (!hasOperators(operand)) throw needs('an object of operators');
      return not(compileCondition(operand));
    case '$elemMatch':
      if (!isObject(operand)) throw needs('an object');
      return compileElemMatch(operand);
    default:
      throw unknownOperator(operator);
  }
}

function compileElemMatch(query: Json): Test {
  const testsValue = Object.keys(query).some((name) => isOperator(name) && !isLogical(name));
  const test = testsValue ? compileCondition(query) : compileFilter(query);
  return (found, data) =>
    data.work.some(data.itemsOf(found), (item) => (testsValue || isObject(item)) && test(item, data));
}

const unknownOperator = (name: string) =>
  new FilterError(
    `cannot use ${name} there. After a path: $eq $ne $gt $gte $lt $lte $in $nin $exists $elemMatch $not. Around whole tests: $and $or $not`,
  );

const hasOperators = (condition: unknown): condition is Json =>
  isObject(condition) && Object.keys(condition).some(isOperator);

function compileCondition(condition: unknown): Test {
  if (!hasOperators(condition)) return among([condition]);
  return all(
    Object.entries(condition).map(([operator, operand]) => {
      if (!isOperator(operator)) throw new FilterError(`mixes operators with the field name "${operator}"`);
      return compileOperator(operator, operand);
    }),
  );
}

export function compileFilter(query: unknown): Test {
  if (!isObject(query)) throw new FilterError('must be an object of paths and conditions');
  return all(
    Object.entries(query).map(([name, operand]): Test => {
      if (!isOperator(name)) return atPath(name, compileCondition(operand));
      if (name === '$not') return not(compileFilter(operand));
      if (!isLogical(name)) throw unknownOperator(name);
      if (!Array.isArray(operand) || operand.length === 0) throw new FilterError(`needs a list of tests after ${name}`);
      return (name === '$and' ? all : any)(operand.map(compileFilter));
    }),
  );
}

function checkValues(value: unknown, depth: number): void {
  if (typeof value === 'number' && !Number.isFinite(value)) throw new FilterError('holds a number that is too large');
  if (typeof value !== 'object' || value === null) return;
  if (depth > MAX_FILTER_DEPTH) throw new FilterError(`is nested more than ${MAX_FILTER_DEPTH} deep`);
  for (const [name, member] of Object.entries(value)) {
    if ((name === '$in' || name === '$nin') && Array.isArray(member) && member.some(hasOperators))
      throw new FilterError(`needs plain values after ${name}, not operators`);
    checkValues(member, depth + 1);
  }
}

/** The text to store for a filter that a caller gives. Throws a `FilterError` that says what is wrong with it. */
export function storedFilter(given: string): string | null {
  const filter = parseValue(given);
  if (filter === null) return null;
  checkValues(filter, 1);
  const text = stringifyExact(filter);
  if (Buffer.byteLength(text) > MAX_FILTER_BYTES) throw new FilterError('is larger than 4 KiB');
  compileFilter(filter);
  return text;
}
