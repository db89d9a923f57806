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

async function idleCommandsPerSecond(rig: Rig): Promise<number> {
  await rig.settle();
  const [before, startedAt] = [await rig.mongo.countCommands(), now()];
  await sleep(rig.options.quick ? IDLE_MS / 6 : IDLE_MS);
  return ((await rig.mongo.countCommands()) - before) / ((now() - startedAt) / 1000);
}

/** Adds the servers' own counts of commands and calls for each delivery, less the commands of as long an idle time. */
export function counted(rig: Rig, entry: Entry): Entry {
  let idle: Promise<number> | undefined;
  return {
    ...entry,
    async measure() {
      idle ??= idleCommandsPerSecond(rig);
      const idleCommands = await idle;
      const callsBefore = await rig.temporal.countCalls();
      const [commandsBefore, startedAt] = [await rig.mongo.countCommands(), now()];
      const sample = await entry.measure();
      // This takes a second, in which any late work is counted too.
      const calls = (await rig.temporal.countCalls()) - callsBefore;
      const commands = (await rig.mongo.countCommands()) - commandsBefore - (idleCommands * (now() - startedAt)) / 1000;
      const deliveries = Number(sample.deliveries);
      return { ...sample, idleCommands, commands: commands / deliveries, calls: calls / deliveries };
    },
  };
}
