const JITTER_FROM_MS = 60_000;
const MOST_JITTER = 0.1;

/** Spreads out long waits that began together, as they do in an outage. It never shortens one. */
export const withJitter = (ms: number) =>
  ms < JITTER_FROM_MS ? ms : Math.floor(ms * (1 + MOST_JITTER * Math.random()));

/** The wait of a delivery that has used this many steps. Past the end of a schedule, its last step stands in. */
const waitAt = (schedule: number[], step: number) => schedule[Math.min(Math.max(step, 1), schedule.length) - 1] ?? 0;

/** When a delivery that failed at `failedAt` is due under a new schedule, if that is sooner than `due`. */
export function soonerTime(
  { step, failedAt, due }: { step: number; failedAt: Date; due: Date },
  before: number[],
  after: number[],
): Date | undefined {
  const seconds = waitAt(after, step);
  const time = new Date(failedAt.getTime() + withJitter(seconds * 1000));
  // An unchanged step leaves alone a longer wait that the receiver asked for.
  return seconds < waitAt(before, step) && time < due ? time : undefined;
}
