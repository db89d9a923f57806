import { randomUUID } from 'node:crypto';

/** A number from 2^53 up has sixteen digits in a row, or an exponent. */
const MAY_HOLD_LARGE_NUMBER = /\d{16}|\d[eE]\+?\d+\s*(?:[,}\]]|$)/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const FIRST_PLACEHOLDER = 1e16;

const isLarge = (number: number) => Math.abs(number) > Number.MAX_SAFE_INTEGER;
const digitsAsBigInt = (literal: string) => (/^-?\d+$/.test(literal) ? BigInt(literal) : Number(literal));

/**
 * Like `JSON.parse`, but a number beyond the safe integers is read from its text by `readLarge`.
 * By default, one that is written as an integer becomes a bigint.
 */
export function parseExact(text: string, readLarge: (literal: string) => unknown = digitsAsBigInt): unknown {
  const rounded = JSON.parse(text);
  if (!MAY_HOLD_LARGE_NUMBER.test(text)) return rounded;
  // Node 20 shows a reviver no source text. So each large number is swapped for another that stands for it alone.
  const exact = new Map<unknown, unknown>();
  const swapped = text.replace(STRING_OR_NUMBER, (token) => {
    if (!isLarge(Number(token))) return token;
    const placeholder = FIRST_PLACEHOLDER + 2 * exact.size;
    exact.set(placeholder, readLarge(token));
    return String(placeholder);
  });
  if (exact.size === 0) return rounded;
  return JSON.parse(swapped, (_, value) => (typeof value === 'number' && isLarge(value) ? exact.get(value) : value));
}

/** Like `JSON.stringify`, but a bigint is written as its digits. */
export function stringifyExact(root: unknown): string {
  let mark: string | undefined;
  const text = JSON.stringify(root, (_, value) => {
    if (typeof value !== 'bigint') return value;
    mark ??= randomUUID();
    return `${mark}${value}`;
  });
  return mark ? text.replace(new RegExp(`"${mark}(-?\\d+)"`, 'g'), '$1') : text;
}
