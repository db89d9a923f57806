/** The keywords that compare values. Ajv's own compare doubles, and its `uniqueItems` compares every pair of items. */
import type { AnySchemaObject, FuncKeywordDefinition } from 'ajv';
import type { DataValidateFunction } from 'ajv/dist/types/index.js';
import { canonicalAt, compareAt, digitsAt, isMultipleOf, type Place } from './numbers.ts';

/** Gives what is wrong with the value, if anything. */
type Test = (place: Place) => string | false;

function keyword(name: string, type: 'number' | 'array' | undefined, testFor: (schema: AnySchemaObject) => Test) {
  function compile(_: unknown, schema: AnySchemaObject) {
    const test = testFor(schema);
    const validate: DataValidateFunction = (value, context) => {
      // A string may be a property's name, which has no place.
      const message = test(
        context && typeof value === 'number' ? [context.parentData, context.parentDataProperty] : [[value], 0],
      );
      validate.errors = message ? [{ keyword: name, message, params: {} }] : [];
      return !message;
    };
    return validate;
  }
  return { keyword: name, ...(type && { type }), compile } satisfies FuncKeywordDefinition;
}

/** In draft 4, the exclusive keyword is a boolean that changes the meaning of the other. */
function limits(inclusive: string, exclusive: string, sign: '<' | '>') {
  const limit = (name: string) =>
    keyword(name, 'number', (schema) => {
      if (typeof schema[name] !== 'number') return () => false;
      const mayEqual = name === inclusive && schema[exclusive] !== true;
      const message = `must be ${sign}${mayEqual ? '=' : ''} ${digitsAt([schema, name])}`;
      return (place) => {
        const order = compareAt(place, [schema, name]);
        return (order === 0 ? !mayEqual : order > 0 === (sign === '<')) && message;
      };
    });
  return [limit(inclusive), limit(exclusive)];
}

const firstRepeat: Test = ([holder]) => {
  const [items] = holder as [unknown[]];
  const seen = new Map<string, number>();
  for (const index of items.keys()) {
    const text = canonicalAt([items, index]);
    if (seen.has(text)) return `must not have duplicate items (items ${seen.get(text)} and ${index} are equal)`;
    seen.set(text, index);
  }
  return false;
};

export const EXACT_KEYWORDS = [
  ...limits('maximum', 'exclusiveMaximum', '<'),
  ...limits('minimum', 'exclusiveMinimum', '>'),
  keyword('multipleOf', 'number', (schema) => {
    const divisor = digitsAt([schema, 'multipleOf']);
    return (place) => !isMultipleOf(digitsAt(place), divisor) && `must be a multiple of ${divisor}`;
  }),
  keyword('const', undefined, (schema) => {
    const wanted = canonicalAt([schema, 'const']);
    return (place) => canonicalAt(place) !== wanted && 'must be equal to constant';
  }),
  keyword('enum', undefined, ({ enum: values }) => {
    const allowed = new Set((values as unknown[]).map((_, index) => canonicalAt([values, index])));
    return (place) => !allowed.has(canonicalAt(place)) && 'must be equal to one of the allowed values';
  }),
  keyword('uniqueItems', 'array', ({ uniqueItems }) => (uniqueItems ? firstRepeat : () => false)),
];
