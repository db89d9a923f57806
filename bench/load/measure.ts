import { setTimeout as sleep } from 'node:timers/promises';
import type { Audience, Endpoint } from '../contenders/audience.ts';
import type { Sample } from '../results/result.ts';
import { type Rig, report } from '../rig.ts';
import { now, until } from '../support/clock.ts';
import { percentile } from '../support/lists.ts';
import { watchUsage } from '../support/usage.ts';
import { Load, type Shape } from './load.ts';

const PRIMED_AT_ONCE = 64;
const MOST_OVERRUN = 4;
/** Longer than Postrider keeps anything running for an endpoint after its last event. */
const QUIET_MS = 3000;

/**
 * Sends each endpoint its first event, which fills caches and starts its workflow where the sender needs one. A sender
 * that is too slow to reach them all in time is measured on those that it did reach, which can only flatter it.
 */
export const prime = (rig: Rig, audience: Audience): Promise<void> =>
  rig.shared(`primed ${audience.accountPrefix}`, async () => {
    const { endpoints, label } = audience;
    const startedAt = now();
    let reached = 0;
    // Past its time, it goes on only at a pace that would reach them all in a few times as long.
    const isInTime = () =>
      now() - startedAt < rig.options.patienceMs * Math.max(1, (MOST_OVERRUN * reached) / endpoints.length);
    while (reached < endpoints.length && isInTime()) {
      const some = endpoints.slice(reached, reached + PRIMED_AT_ONCE);
      // The first few also show that the sender honours idempotency keys.
      const shape: Shape = { perCall: 1, callers: PRIMED_AT_ONCE, keyed: reached === 0 ? 'twice' : true };
      await deliver(rig, { ...audience, endpoints: some }, shape, (load) => load.flood(some.length));
      reached += some.length;
    }
    if (reached < endpoints.length) report(`  ${label} reached only ${reached} of ${endpoints.length} endpoints`);
    audience.endpoints = endpoints.slice(0, reached);
  });

type Publish = (load: Load) => Promise<unknown>;

/** Publishes, and waits until all has arrived and the sender's log has as many more rows. */
async function deliver(rig: Rig, audience: Audience, shape: Shape, publish: Publish) {
  const { db, logCollection, name } = audience.contender;
  const logSize = () => db.collection(logCollection).estimatedDocumentCount();
  const sizeBefore = await logSize();
  const load = new Load(rig.ledger, audience, shape);
  const startedAt = now();
  await publish(load);
  await load.balance();
  const { arrivals } = load.sheet;
  const isLogged = async () => (await logSize()) >= sizeBefore + arrivals.length;
  await until(`${name} has logged everything`, isLogged, { everyMs: 50, patienceMs: 60_000 });
  return { arrivals, startedAt };
}

/** Measures from the first publish until all has arrived. CPU time runs on until `afterwards` is over. */
export async function observe(
  rig: Rig,
  audience: Audience,
  shape: Shape,
  publish: Publish,
  afterwards = rig.settle,
): Promise<Sample & { deliveries: number; perSecond: number }> {
  const usage = watchUsage({ ...audience.contender.processes, mongo: rig.mongo.pid, temporal: rig.temporal.pid });
  const { arrivals, startedAt } = await deliver(rig, audience, shape, publish);
  await afterwards();

  const seconds = ((arrivals.at(-1)?.at ?? Number.NaN) - startedAt) / 1000;
  const rateInThird = (third: number) =>
    arrivals.filter(({ at }) => Math.ceil(((at - startedAt) / (seconds * 1000)) * 3) === third).length / (seconds / 3);
  const latencies = arrivals.map(({ at, event }) => at - event.dueAt);
  return {
    deliveries: arrivals.length,
    endpoints: (shape.fanOut ? audience.subscribers : audience.endpoints).length,
    perSecond: arrivals.length / seconds,
    firstThird: rateInThird(1),
    lastThird: rateInThird(3),
    p50: percentile(latencies, 50),
    p99: percentile(latencies, 99),
    latencies,
    ...usage(arrivals.length),
  };
}

export const measureFlood = (rig: Rig, audience: Audience, count: number, shape: Shape = {}) =>
  observe(rig, audience, shape, (load) => load.flood(count));

export const measurePace = (rig: Rig, audience: Audience, perSecond: number, seconds: number, shape: Shape = {}) =>
  observe(rig, audience, shape, (load) => load.pace(Math.ceil(perSecond * seconds), perSecond));

/** Waits until these endpoints have had no event for a while. */
export async function quiet(rig: Rig, endpoints: Endpoint[]): Promise<void> {
  const lastEventAt = Math.max(...endpoints.map((endpoint) => endpoint.lastEventAt ?? 0));
  if (!rig.options.quick) await sleep(Math.max(0, lastEventAt + QUIET_MS - now()));
}

/** Gives an audience the machine to itself. */
export async function inTurn<T>(rig: Rig, audience: Audience, measure: () => Promise<T>): Promise<T> {
  await prime(rig, audience);
  await rig.settle();
  return measure();
}
