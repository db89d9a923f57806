import { setTimeout as sleep } from 'node:timers/promises';

/** Milliseconds on the machine's monotonic clock, which every process shares. */
export const now = (): number => Number(process.hrtime.bigint()) / 1e6;

/** Polls until `find` gives something, and gives that. Fails when patience runs out. */
export async function until<Found>(
  what: string,
  find: () => Found | false | undefined | Promise<Found | false | undefined>,
  { everyMs = 250, patienceMs = 600_000 } = {},
): Promise<Found> {
  const deadline = now() + patienceMs;
  for (;;) {
    const found = await find();
    if (found) return found;
    if (now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
    await sleep(everyMs);
  }
}
