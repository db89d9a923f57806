import { setTimeout as sleep } from 'node:timers/promises';
import type { Audience } from '../contenders/audience.ts';
import type { Entry } from '../results/rounds.ts';
import type { Rig } from '../rig.ts';
import { now } from '../support/clock.ts';
import type { Shape } from './load.ts';
import { inTurn, measureFlood, measurePace } from './measure.ts';

const MOST_EVENTS = 200_000;
const MOST_BYTES = 400_000_000;
const MOST_GROWTH = 8;
const WARM_UP_SECONDS = 1;

export interface FloodShape extends Shape {
  /** How many events the warm-up starts with, and the fewest in a round. */
  firstCount?: number;
}

/** Deliveries a second. Each measurement is sized by the rate of the one before, so that all last about as long. */
export function throughput(rig: Rig, audience: Audience, shape: FloodShape = {}): Entry {
  const { seconds, quick } = rig.options;
  const least = Math.ceil((shape.firstCount ?? 200) / (quick ? 8 : 1));
  const most = Math.min(MOST_EVENTS, MOST_BYTES / (shape.bytes ?? 1));
  let count = least;

  async function flood() {
    const sample = await measureFlood(rig, audience, count, shape);
    count = Math.ceil(Math.max(least, Math.min(sample.perSecond * seconds, count * MOST_GROWTH, most)));
    return sample;
  }

  async function warmUp(): Promise<void> {
    let tookSeconds = 0;
    while (tookSeconds < WARM_UP_SECONDS && count < most) tookSeconds = count / (await flood()).perSecond;
  }

  return {
    label: audience.label,
    warmUp: () => inTurn(rig, audience, warmUp),
    measure: () => inTurn(rig, audience, flood),
  };
}

/** From each event's scheduled time to its arrival. */
export function latency(
  rig: Rig,
  audience: Audience,
  perSecond: number,
  { seconds = rig.options.seconds, ...shape }: Shape & { seconds?: number } = {},
): Entry {
  const pace = (time: number) => inTurn(rig, audience, () => measurePace(rig, audience, perSecond, time, shape));
  return { label: audience.label, warmUp: () => pace(WARM_UP_SECONDS), measure: () => pace(seconds) };
}

/** Long enough for each of the senders' regular chores to come round. */
const IDLE_MS = 6000;

/** What the servers' counters have gained since it was called, for each second and in all. */
async function startCounting(rig: Rig) {
  const [before, startedAt] = [await rig.mongo.countCommands(), now()];
  return async () => {
    const { commands, reads } = await rig.mongo.countCommands();
    return { commands: commands - before.commands, reads: reads - before.reads, seconds: (now() - startedAt) / 1000 };
  };
}

async function countIdle(rig: Rig) {
  await rig.settle();
  const count = await startCounting(rig);
  await sleep(rig.options.quick ? IDLE_MS / 6 : IDLE_MS);
  return count();
}

/** Adds the servers' own counts for each delivery, less the commands of as long an idle time. */
export function counted(rig: Rig, entry: Entry): Entry {
  let counting: ReturnType<typeof countIdle> | undefined;
  return {
    ...entry,
    async measure() {
      counting ??= countIdle(rig);
      const idle = await counting;
      const callsBefore = await rig.temporal.countCalls();
      const [count, since] = [await startCounting(rig), new Date()];
      const sample = await entry.measure();
      // This takes a second, in which any late work is counted too.
      const calls = (await rig.temporal.countCalls()) - callsBefore;
      const busy = await count();
      const each = (total: number) => total / Number(sample.deliveries);
      const beyondIdle = (name: 'commands' | 'reads') => each(busy[name] - (idle[name] * busy.seconds) / idle.seconds);
      return {
        ...{ ...sample, idleCommands: idle.commands / idle.seconds, calls: each(calls) },
        ...{
          commands: beyondIdle('commands'),
          reads: beyondIdle('reads'),
          documents: each(await rig.mongo.countDocuments(since)),
        },
      };
    },
  };
}
