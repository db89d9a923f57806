/** JSON numbers, judged by their digits. As doubles, 19.99 is no multiple of 0.01, and 2^53 + 1 equals 2^53. */
import { compareNumber, LosslessNumber, parse, splitNumber } from 'lossless-json';

/** A double gives back any number of up to 15 digits, unless its exponent is extreme. */
const MAY_LOSE_DIGITS = /[\d.]{16}|\d[eE][+-]?\d{3}/;

/** A value is named by the array or object that holds it, as a number has no identity of its own. */
export type Place = [holder: object, key: string | number];

const lostDigits = new WeakMap<object, Map<string, string>>();

const valueAt = ([holder, key]: Place): unknown => (holder as Record<string, unknown>)[key];

/** The number as it was written. */
export const digitsAt = (place: Place) => lostDigits.get(place[0])?.get(String(place[1])) ?? String(valueAt(place));

export function isMultipleOf(number: string, divisor: string): boolean {
  const [one, other] = [splitNumber(number), splitNumber(divisor)];
  if (one.digits === '0') return true;
  // Neither's digits end in a zero, so a number with more decimals than the divisor is no multiple of it.
  const zeros = one.exponent - one.digits.length - (other.exponent - other.digits.length);
  if (zeros < 0) return false;
  // Zeros only add the factors 2 and 5, of which the divisor has fewer than four for each digit.
  const scale = 10n ** BigInt(Math.min(zeros, 4 * other.digits.length));
  return (BigInt(one.digits) * scale) % BigInt(other.digits) === 0n;
}

/** A finite double that is whole exactly if the number is, which is all that the keyword `type` asks of it. */
function standInFor(digits: string): number {
  const nearest = Math.max(-Number.MAX_VALUE, Math.min(Number(digits), Number.MAX_VALUE));
  return Number.isInteger(nearest) && !isMultipleOf(digits, '1') ? 0.5 : nearest;
}

function putStandIns(holder: object): void {
  for (const [key, value] of Object.entries(holder)) {
    if (value instanceof LosslessNumber) {
      lostDigits.set(holder, (lostDigits.get(holder) ?? new Map()).set(key, value.value));
      Object.defineProperty(holder, key, { value: standInFor(value.value) });
    } else if (typeof value === 'object' && value !== null) putStandIns(value);
  }
}

/** Parses JSON into a list of one, and remembers for `digitsAt` each number that a double cannot hold. */
export function parseWithDigits(json: string): [unknown] {
  if (!MAY_LOSE_DIGITS.test(json)) return [JSON.parse(json)];
  const holder: [unknown] = [
    parse(json, null, {
      parseNumber: (digits) => (MAY_LOSE_DIGITS.test(digits) ? new LosslessNumber(digits) : Number(digits)),
      onDuplicateKey: ({ newValue }) => newValue,
    }),
  ];
  putStandIns(holder);
  return holder;
}

export const compareAt = (one: Place, other: Place) => compareNumber(digitsAt(one), digitsAt(other));

/** Text that is the same for two values exactly if JSON Schema calls them equal. */
export function canonicalAt(place: Place): string {
  const value = valueAt(place);
  if (typeof value === 'number') {
    const { sign, digits, exponent } = splitNumber(digitsAt(place));
    return `${sign}${digits}e${exponent}`;
  }
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map((_, index) => canonicalAt([value, index]))}]`;
  const names = Object.keys(value).sort();
  return `{${names.map((name) => `${JSON.stringify(name)}:${canonicalAt([value, name])}`)}}`;
}
