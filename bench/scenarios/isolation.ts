import { type Audience, audienceOf, FAST } from '../contenders/audience.ts';
import type { Contender } from '../contenders/contender.ts';
import { postrider } from '../contenders/postrider.ts';
import { latency } from '../load/entries.ts';
import { Load } from '../load/load.ts';
import { finished, inTurn, measurePace, prime } from '../load/measure.ts';
import { finding, ratio, type Sample, valuesOf } from '../results/result.ts';
import { alternate } from '../results/rounds.ts';
import type { Rig } from '../rig.ts';
import { until } from '../support/clock.ts';
import { crowd, crowdedPostrider } from './crowd.ts';
import { STEADY_PER_SECOND } from './queues.ts';
import type { Scenario } from './scenario.ts';

/** Past what the API allows. On a slow machine, the first attempts would otherwise end before the last have begun. */
const HANGING_TIMEOUT_SECONDS = 900;

const healthyIn = (rig: Rig, installation: Promise<Contender>) =>
  audienceOf(rig, installation, { settings: FAST, size: 1, purpose: 'healthy' });

const alone = (rig: Rig, healthy: Audience) => ({ ...latency(rig, healthy, STEADY_PER_SECOND), label: 'Alone' });

const measureHealthy = (rig: Rig, healthy: Audience) =>
  measurePace(rig, healthy, STEADY_PER_SECOND, rig.options.seconds);

export const besideBacklog: Scenario = {
  name: 'beside-backlog',
  about: `A fast-path endpoint at ${STEADY_PER_SECOND} events a second, while another account's backlog drains flat out.`,
  async run(rig) {
    const healthy = await healthyIn(rig, postrider(rig));
    const neighbour = await audienceOf(rig, postrider(rig), { settings: { ...FAST, ordered: false }, size: 1 });
    let backlog = 2000 * rig.options.seconds;

    /** A backlog that ran out before the measurement did proves nothing, so that one is taken again. */
    async function besideIt(): Promise<Sample> {
      const load = new Load(rig.ledger, neighbour);
      await neighbour.contender.pause(neighbour.endpoints);
      await load.flood(backlog);
      const { sample, lasted } = await inTurn(rig, healthy, async () => {
        await neighbour.contender.resume(neighbour.endpoints);
        await until('the backlog moves', () => load.sheet.arrivals.length > 0, { everyMs: 20 });
        return { sample: await measureHealthy(rig, healthy), lasted: load.sheet.arrivals.length < backlog };
      });
      await load.balance();
      await finished(neighbour);
      if (lasted) return sample;
      backlog *= 2;
      return besideIt();
    }

    const series = await alternate(rig, [alone(rig, healthy), { label: 'Beside a backlog', measure: besideIt }]);
    await neighbour.contender.pause(neighbour.endpoints);
    return { series, shown: ['p50', 'p99'], findings: [ratio('p99', series[1], series[0], { atMost: 2 })] };
  },
};

export const besideHanging: Scenario = {
  name: 'beside-hanging',
  about:
    `A fast-path endpoint at ${STEADY_PER_SECOND} events a second, beside another account's endpoints that never answer. ` +
    'Opening their attempts is slow, so the rounds alone all come first.',
  async run(rig) {
    const { many } = rig.options;
    const { held } = rig.receiver;
    const hangers = await crowd(rig);
    const healthy = await healthyIn(rig, crowdedPostrider(rig));
    const [before] = await alternate(rig, [alone(rig, healthy)]);

    const endpoints = rig.mongo.database(hangers.contender.accountPrefix).collection('endpoints');
    await endpoints.updateMany({}, { $set: { timeout_seconds: HANGING_TIMEOUT_SECONDS } });
    const load = new Load(rig.ledger, hangers, { treatment: () => 'hang' });
    await hangers.contender.resume(hangers.endpoints);
    await load.flood(many);
    await until('every endpoint has had an attempt hang', () => held.everHung >= many, { patienceMs: 1_200_000 });
    await rig.settle();
    await prime(rig, healthy);
    async function besideThem(): Promise<Sample> {
      const openAtStart = held.hanging;
      return { ...(await measureHealthy(rig, healthy)), hanging: Math.min(openAtStart, held.hanging) };
    }
    const [beside] = await alternate(rig, [{ label: `Beside ${many} that hang`, measure: besideThem }]);

    rig.receiver.release();
    const [during] = await alternate(
      rig,
      [{ label: 'While they all answer', measure: () => measureHealthy(rig, healthy) }],
      1,
    );
    await load.balance();
    await finished(hangers);
    await healthy.contender.pause(healthy.endpoints);
    const fewest = Math.min(...valuesOf(beside, 'hanging'));
    const findings = [
      ratio('p99', beside, before, { atMost: 2 }),
      finding('Attempts that were hanging meanwhile', fewest, '', { atLeast: many }),
    ];
    return { series: [before, beside, during], shown: ['p50', 'p99', 'hanging'], findings };
  },
};
