import { parse, stringify } from 'lossless-json';

/** A number from 2^53 up has sixteen digits in a row, or an exponent. Most ids in strings are told apart by their end. */
const MAY_HOLD_LARGE_NUMBER = /\d{16}(?![\d"])|\d[eE]\+?\d+\s*(?:[,}\]]|$)/;

const digitsAsBigInt = (literal: string) => (/^-?\d+$/.test(literal) ? BigInt(literal) : Number(literal));

/**
 * Like `JSON.parse`, but a number beyond the safe integers is read from its text by `readLarge`.
 * By default, one that is written as an integer becomes a bigint.
 */
export function parseExact(text: string, readLarge: (literal: string) => unknown = digitsAsBigInt): unknown {
  // Several times faster.
  if (!MAY_HOLD_LARGE_NUMBER.test(text)) return JSON.parse(text);
  return parse(text, null, {
    parseNumber(literal) {
      const number = Number(literal);
      return Math.abs(number) > Number.MAX_SAFE_INTEGER ? readLarge(literal) : number;
    },
    onDuplicateKey: ({ newValue }) => newValue,
  });
}

/** Like `JSON.stringify`, but a bigint is written as its digits. */
export const stringifyExact = (value: unknown) => stringify(value) as string;
