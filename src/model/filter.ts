/** A MongoDB-style test of an event's data. It reads own properties only and runs no code of the caller's. */

const MAX_FILTER_BYTES = 4096;
const MAX_FILTER_DEPTH = 16;

export class FilterError extends Error {
  override name = 'FilterError';
}

/** Counts the values that a test looks at, and may throw to stop it. */
export type Step = () => void;
export type Test = (value: unknown, step: Step) => boolean;
/** Whether any value at some path passes. `opened` also offers the items of an array found there. */
type Reach = (root: unknown, test: Test, step: Step, opened: boolean) => boolean;
type Json = Record<string, unknown>;

const isObject = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const isOperator = (name: string) => name.startsWith('$');
const isLogical = (name: string) => name === '$and' || name === '$or';
const own = (object: Json, name: string) => (Object.hasOwn(object, name) ? object[name] : undefined);

const all =
  (tests: Test[]): Test =>
  (value, step) =>
    tests.every((test) => test(value, step));
const not =
  (test: Test): Test =>
  (value, step) =>
    !test(value, step);

function same(wanted: unknown, value: unknown, step: Step): boolean {
  step();
  if (Array.isArray(wanted)) {
    return (
      Array.isArray(value) && value.length === wanted.length && wanted.every((item, i) => same(item, value[i], step))
    );
  }
  if (!isObject(wanted) || !isObject(value)) return wanted === value;
  for (const name in value) {
    step();
    if (!Object.hasOwn(wanted, name)) return false;
  }
  return Object.entries(wanted).every(([name, member]) => same(member, own(value, name), step));
}

const equals =
  (wanted: unknown): Test =>
  (value, step) =>
    same(wanted, value ?? null, step);

function reachPath(path: string): Reach {
  const names = path.split('.');
  if (names.includes('')) throw new FilterError(`has an empty name in the path "${path}"`);
  const indexes = names.map((name) => (/^(0|[1-9]\d*)$/.test(name) ? Number(name) : -1));

  return (root, test, step, opened) => {
    function visit(value: unknown, depth: number): boolean {
      step();
      const name = names[depth];
      if (name === undefined) {
        return test(value, step) || (opened && Array.isArray(value) && value.some((item) => visitItem(item)));
      }
      if (!Array.isArray(value)) return visit(isObject(value) ? own(value, name) : undefined, depth + 1);
      const index = indexes[depth] ?? -1;
      if (index >= 0 && index < value.length && visit(value[index], depth + 1)) return true;
      return value.some((item) => {
        step();
        return isObject(item) && visit(item, depth);
      });
    }
    function visitItem(item: unknown): boolean {
      step();
      return test(item, step);
    }
    return visit(root, 0);
  };
}

const reachItself: Reach = (root, test, step) => test(root, step);

const ORDERINGS = new Map<string, (value: number | string, bound: number | string) => boolean>([
  ['$gt', (value, bound) => value > bound],
  ['$gte', (value, bound) => value >= bound],
  ['$lt', (value, bound) => value < bound],
  ['$lte', (value, bound) => value <= bound],
]);

function compileOperator(reach: Reach, operator: string, operand: unknown): Test {
  const some =
    (test: Test, opened = true): Test =>
    (root, step) =>
      reach(root, test, step, opened);
  const needs = (what: string) => new FilterError(`needs ${what} after ${operator}`);

  const ordering = ORDERINGS.get(operator);
  if (ordering) {
    if (typeof operand !== 'number' && typeof operand !== 'string') throw needs('a number or a string');
    return some((value) => typeof value === typeof operand && ordering(value as typeof operand, operand));
  }
  switch (operator) {
    case '$eq':
      return some(equals(operand));
    case '$ne':
      return not(some(equals(operand)));
    case '$in':
    case '$nin': {
      if (!Array.isArray(operand)) throw needs('a list');
      const listed = some((value, step) => operand.some((wanted) => same(wanted, value ?? null, step)));
      return operator === '$in' ? listed : not(listed);
    }
    case '$exists': {
      if (typeof operand !== 'boolean') throw needs('true or false');
      const exists = some((value) => value !== undefined, false);
      return operand ? exists : not(exists);
    }
    case '$not':
      if (!hasOperators(operand)) throw needs('an object of operators');
      return not(compileCondition(reach, operand));
    case '$elemMatch': {
      if (!isObject(operand)) throw needs('an object');
      const testsValue = Object.keys(operand).some((name) => isOperator(name) && !isLogical(name));
      const passes = testsValue ? compileCondition(reachItself, operand) : all([isObject, compileFilter(operand)]);
      const passesItem: Test = (item, step) => {
        step();
        return passes(item, step);
      };
      return some((value, step) => Array.isArray(value) && value.some((item) => passesItem(item, step)), false);
    }
    default:
      throw unknownOperator(operator);
  }
}

const unknownOperator = (name: string) =>
  new FilterError(
    `cannot use ${name} there. After a path: $eq $ne $gt $gte $lt $lte $in $nin $exists $elemMatch $not. Around whole tests: $and $or $not`,
  );

const hasOperators = (condition: unknown): condition is Json =>
  isObject(condition) && Object.keys(condition).some(isOperator);

function compileCondition(reach: Reach, condition: unknown): Test {
  if (!hasOperators(condition)) return compileOperator(reach, '$eq', condition);
  return all(
    Object.entries(condition).map(([operator, operand]) => {
      if (!isOperator(operator)) throw new FilterError(`mixes operators with the field name "${operator}"`);
      return compileOperator(reach, operator, operand);
    }),
  );
}

export function compileFilter(query: unknown): Test {
  if (!isObject(query)) throw new FilterError('must be an object of paths and conditions');
  return all(
    Object.entries(query).map(([name, operand]): Test => {
      if (!isOperator(name)) return compileCondition(reachPath(name), operand);
      if (name === '$not') return not(compileFilter(operand));
      if (!isLogical(name)) throw unknownOperator(name);
      if (!Array.isArray(operand) || operand.length === 0) throw new FilterError(`needs a list of tests after ${name}`);
      const tests = operand.map(compileFilter);
      return name === '$and' ? all(tests) : (value, step) => tests.some((test) => test(value, step));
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

/** For a filter that a caller gives. Throws a `FilterError` that says what is wrong with it. */
export function checkFilter(filter: unknown): void {
  checkValues(filter, 1);
  if (Buffer.byteLength(JSON.stringify(filter)) > MAX_FILTER_BYTES) throw new FilterError('is larger than 4 KiB');
  compileFilter(filter);
}
