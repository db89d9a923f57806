import { serviceNow } from '../api/clock.ts';

const UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['min', 60],
  ['s', 1],
] as const;

export const number = (value: number) => value.toLocaleString('en');

export const count = (value: number, one: string, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;

const MOST_COUNTED = 100_000;

/** For the API's counts of what waits or was dropped, which stop at a limit. */
export const eventCount = (value: number) => `${value >= MOST_COUNTED ? 'at least ' : ''}${count(value, 'event')}`;

export const milliseconds = (ms: number) =>
  ms < 1000 ? `${Math.round(ms)} ms` : `${number(Math.round(ms / 10) / 100)} s`;

export const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

/** In the largest unit that divides it. */
export function exactDuration(seconds: number): string {
  const [unit, size] = UNITS.find(([, each]) => seconds >= each && seconds % each === 0) ?? UNITS[3];
  return `${seconds / size} ${unit}`;
}

/** Rounded to two units while it is under ten of the larger, as in 1 h 30 min. From there on, one is close enough. */
function roughDuration(seconds: number): string {
  const placeOf = (value: number) => UNITS.findIndex(([, size]) => value >= size);
  const sizeAt = (place: number) => UNITS[place]?.[1] ?? 1;
  const place = placeOf(seconds);
  const step = sizeAt(seconds < 10 * sizeAt(place) ? place + 1 : place);
  const rounded = Math.round(seconds / step) * step;
  const rest = rounded % sizeAt(placeOf(rounded));
  return [rounded - rest, rest].filter(Boolean).map(exactDuration).join(' ');
}

export function fromNow(time: string): string {
  const seconds = Math.round((Date.parse(time) - serviceNow()) / 1000);
  if (Math.abs(seconds) < 2) return 'just now';
  return seconds < 0 ? `${roughDuration(-seconds)} ago` : `in ${roughDuration(seconds)}`;
}

export const dateAndTime = (time: string) =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

/** What a `datetime-local` input holds for this instant. */
export const toLocalInput = (time: Date) =>
  new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16) ?? '';

export const fromLocalInput = (value: string) => (value ? new Date(value).toISOString() : undefined);
