import type { Audience } from '../contenders/audience.ts';
import type { Sample } from '../results/result.ts';
import type { Rig } from '../rig.ts';
import { now, until } from '../support/clock.ts';
import { percentile, range } from '../support/lists.ts';
import { watchUsage } from '../support/usage.ts';
import { Load, type Shape } from './load.ts';

/** Sends each endpoint an event twice, so that connections are open and senders take it for a busy one. */
export async function prime(rig: Rig, audience: Audience): Promise<void> {
  await audience.contender.resume(audience.endpoints);
  for (const _ of range(2)) {
    const load = new Load(rig.ledger, audience, { callers: 1 });
    await load.flood(audience.endpoints.length);
    await load.balance();
    await finished(audience);
  }
}

/** Waits until the sender has logged all that it sent. */
export const finished = ({ contender, endpoints }: Audience): Promise<void> =>
  until(`${contender.name} has logged everything`, () => contender.isDrained(endpoints), { everyMs: 100 });

/** Runs `publish`, and measures until all has arrived. CPU time runs on until it is logged as well. */
export async function observe(
  rig: Rig,
  audience: Audience,
  load: Load,
  publish: () => Promise<unknown>,
): Promise<Sample & { perSecond: number }> {
  const usage = watchUsage({ ...audience.contender.processes, mongo: rig.mongo.pid, temporal: rig.temporal.pid });
  const startedAt = now();
  await publish();
  await load.balance();
  const { arrivals } = load.sheet;
  const reached = new Set(arrivals.map(({ path }) => path));
  await finished({ ...audience, endpoints: audience.endpoints.filter(({ path }) => reached.has(path)) });

  const seconds = ((arrivals.at(-1)?.at ?? Number.NaN) - startedAt) / 1000;
  const latencies = arrivals.map(({ at, event }) => at - event.dueAt);
  return {
    deliveries: arrivals.length,
    perSecond: arrivals.length / seconds,
    p50: percentile(latencies, 50),
    p99: percentile(latencies, 99),
    ...usage(),
  };
}

export function measureFlood(rig: Rig, audience: Audience, count: number, shape?: Shape) {
  const load = new Load(rig.ledger, audience, shape);
  return observe(rig, audience, load, () => load.flood(count));
}

export function measurePace(rig: Rig, audience: Audience, perSecond: number, seconds: number) {
  const load = new Load(rig.ledger, audience);
  return observe(rig, audience, load, () => load.pace(Math.ceil(perSecond * seconds), perSecond));
}

/**
 * Gives an audience the machine to itself. It is paused afterwards, because Postrider's drains would otherwise
 * linger, and use the servers during the next contender's turn.
 */
export async function inTurn<T>(rig: Rig, audience: Audience, measure: () => Promise<T>): Promise<T> {
  await prime(rig, audience);
  await rig.settle();
  const result = await measure();
  await audience.contender.pause(audience.endpoints);
  return result;
}

/** Like `inTurn`, for a measurement that includes waking the endpoints that it reaches. */
export async function fromSleep<T>(
  rig: Rig,
  { contender, endpoints }: Audience,
  measure: () => Promise<T>,
): Promise<T> {
  await contender.resume(endpoints);
  await rig.settle();
  await contender.asleep(endpoints);
  const result = await measure();
  await contender.pause(endpoints);
  return result;
}
