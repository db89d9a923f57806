/** The values that filters compare, and when two are the same. */

import { parseExact } from './exact-json.ts';

export const MAX_FILTER_BYTES = 4096;

export type Json = Record<string, unknown>;
export type Ordered = number | bigint | string;

export const isObject = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const isNumber = (value: unknown): value is number | bigint =>
  typeof value === 'number' || typeof value === 'bigint';

/** Gives each large integer one form, a bigint, however it is spelled. */
function readLarge(literal: string): bigint | number {
  const rounded = Number(literal);
  // No filter can hold so long an integer, so infinity compares with all of them as it would.
  if (literal.length > MAX_FILTER_BYTES) return Number.isFinite(rounded) ? BigInt(rounded) : rounded;
  const [, whole = '', fraction = '', exponent] = /^(-?\d+)(?:\.(\d+))?(?:e(.+))?$/i.exec(literal) ?? [];
  if (!Number.isFinite(rounded) && (exponent || fraction)) return rounded;
  const digits = BigInt(whole + fraction);
  const shift = Number(exponent ?? 0) - fraction.length;
  const scale = 10n ** BigInt(Math.abs(shift));
  if (shift >= 0) return digits * scale;
  return digits % scale === 0n ? digits / scale : BigInt(rounded);
}

/** Reads a filter, or the data that it tests. */
export const parseValue = (text: string) => parseExact(text, readLarge);

/** Whether `===` and a `Set` compare it well. V8 hashes a bigint by its lowest bits alone. */
export const isSimple = (value: unknown) => value === null || (typeof value !== 'object' && typeof value !== 'bigint');

/** The same text for equal values, whatever the order of their members. */
export function canonical(value: unknown): string {
  // In base 16, which is far cheaper to write.
  if (typeof value === 'bigint') return `${value.toString(16)}n`;
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (!isObject(value)) return typeof value === 'string' ? JSON.stringify(value) : String(value);
  const names = Object.keys(value).sort();
  return `{${names.map((name) => `${JSON.stringify(name)}:${canonical(value[name])}`)}}`;
}

/** The values after `$in`, or the one after `$eq`. */
export interface Wanted {
  simple: Set<unknown>;
  /** The others, by their canonical text. */
  texts: Set<string>;
}

export const wantedOf = (values: unknown[]): Wanted => ({
  simple: new Set(values.filter(isSimple)),
  texts: new Set(values.filter((value) => !isSimple(value)).map(canonical)),
});
