import { exactDuration } from './format.ts';

const MOST_WAITS = 20;
const LONGEST_SECONDS = 86_400;
const UNITS: [RegExp, number][] = [
  [/^(s|secs?|seconds?)?$/, 1],
  [/^(m|mins?|minutes?)$/, 60],
  [/^(h|hrs?|hours?)$/, 3600],
  [/^(d|days?)$/, 86_400],
];
/** A number such as 3,600 that is short enough to be one wait. In 60,300,900 the commas can only part waits. */
const THOUSANDS = /(?<![\d.]|\d,)([1-9]\d?),(\d{3})(?!\d|,\d)/g;
const AMOUNT = /(\d+(?:\.\d+)?)\s*([a-z]*)/g;

export type Reading = { waits: number[] } | { fault: string };

/** The waits between two commas. A smaller unit after a larger one adds to it, as in 1h 30m. */
function waitsIn(item: string): number[] | undefined {
  if (item.replace(AMOUNT, '').trim()) return undefined;
  const waits: number[] = [];
  let previousSize = 0;
  for (const [, amount, unit = ''] of item.matchAll(AMOUNT)) {
    const size = UNITS.find(([pattern]) => pattern.test(unit))?.[1];
    if (!size) return undefined;
    const earlier = unit && size < previousSize ? (waits.pop() ?? 0) : 0;
    // 1.1 hours is 3960 seconds, and not 3960.0000000000005.
    waits.push(size === 1 ? earlier + Number(amount) : earlier + Math.round(Number(amount) * size * 1000) / 1000);
    previousSize = size;
  }
  return waits;
}

/** Reads a retry schedule as people type it, into seconds. */
export function readSchedule(typed: string): Reading {
  const text = typed.trim().toLowerCase();
  if (/^(none|no retries)$/.test(text)) return { waits: [] };
  const [doubtful] = text.match(THOUSANDS) ?? [];
  // Only where every wait has its unit can the 1 of 1,800 sec not be a wait of its own.
  const hasBareNumber = [...text.replace(THOUSANDS, '$1$2').matchAll(AMOUNT)].some(([, , unit]) => !unit);
  if (doubtful && hasBareNumber) {
    const [one, two] = [doubtful.replace(',', ''), doubtful.replace(',', ', ')];
    return { fault: `“${doubtful}” could be one wait or two. Write ${one} or ${two}.` };
  }
  const waits: number[] = [];
  for (const item of text.replace(THOUSANDS, '$1$2').split(/[,;]/)) {
    const found = waitsIn(item);
    if (!found) return { fault: `“${item.trim()}” is not a wait. Write it like 10s, 5m or 2h.` };
    waits.push(...found);
  }
  const outOfRange = waits.find((wait) => wait < 1 || wait > LONGEST_SECONDS);
  if (outOfRange !== undefined)
    return { fault: `Each wait must be from 1 s to 24 h, and one is ${exactDuration(outOfRange)}.` };
  if (waits.length === 0 || waits.length > MOST_WAITS) return { fault: `Give 1 to ${MOST_WAITS} waits, or “none”.` };
  return { waits };
}

export const writeSchedule = (waits: number[]) => waits.map(exactDuration).join(', ') || 'none';
