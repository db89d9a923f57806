import { setTimeout as sleep } from 'node:timers/promises';
import { type Audience, audienceOf, FAST, TYPE_FOR_ALL } from '../contenders/audience.ts';
import type { Settings } from '../contenders/contender.ts';
import { act, postrider } from '../contenders/postrider.ts';
import { latency } from '../load/entries.ts';
import type { Load } from '../load/load.ts';
import { observe } from '../load/measure.ts';
import { type Metric, ratio, type Sample, type Series } from '../results/result.ts';
import { alternate } from '../results/rounds.ts';
import { type Rig, report } from '../rig.ts';
import { now, until } from '../support/clock.ts';
import { makeDead } from '../support/dead-endpoints.ts';
import { range } from '../support/lists.ts';
import type { Scenario } from './scenario.ts';

/** How both the healthy account and its neighbours send. */
interface Mode {
  /** Begins its scenarios' names. */
  prefix: string;
  inWords: string;
  settings: Settings;
  /** The healthy endpoint's pace, and how much longer than usual its rounds are. */
  perSecond: number;
  longer: number;
  /** A first guess at the events that a backlog needs for each second that it is to last. */
  backlogPerSecond: number;
  /** Unless `--hanging` says otherwise. An emulated Temporal takes too long to start the workflows of more. */
  hangingAccounts: number;
}

const FAST_PATH: Mode = {
  ...{ prefix: '', inWords: 'on the fast path', settings: FAST },
  ...{ perSecond: 30, longer: 1.5, backlogPerSecond: 2000, hangingAccounts: 79 },
};
const DEFAULT_MODE: Mode = {
  ...{ prefix: 'default-', inWords: 'with a workflow for each delivery', settings: {} },
  ...{ perSecond: 4, longer: 3, backlogPerSecond: 100, hangingAccounts: 16 },
};

const PER_CALL = 500;
const MAX_IN_FLIGHT = 64;
/** Past what the API allows. On a slow machine, the first attempts would otherwise end before the last have begun. */
const HANGING_TIMEOUT_SECONDS = 900;

/** Each mode has an installation of its own, which can be stopped with its neighbours' work unfinished. */
const installationOf = (rig: Rig, { prefix }: Mode) => postrider(rig, `${prefix}neighbours`);

/** A healthy endpoint, and its figures alone. Both of a mode's scenarios share them. */
const healthyOf = (rig: Rig, mode: Mode) =>
  rig.shared(`${mode.prefix}healthy`, async () => {
    const { perSecond } = mode;
    const seconds = mode.longer * rig.options.seconds;
    const healthy = await audienceOf(rig, installationOf(rig, mode), { settings: mode.settings, size: 1 });
    const [alone] = await alternate(rig, [{ ...latency(rig, healthy, perSecond, { seconds }), label: 'Alone' }]);

    /** Does not wait for quiet, and leaves out CPU time, which is mostly the neighbours'. */
    async function measure(): Promise<Sample> {
      const pace = (load: Load) => load.pace(Math.ceil(perSecond * seconds), perSecond);
      const { deliveries, p50, p99, latencies, peakRssMb } = await observe(rig, healthy, {}, pace, async () => {});
      return { deliveries, p50, p99, latencies, peakRssMb };
    }
    return { alone, measure, seconds };
  });

async function queueFor({ contender, endpoints }: Audience, count: number, bytes: number): Promise<void> {
  const event = { type: TYPE_FOR_ALL, data: 'x'.repeat(bytes) };
  for (const { account } of endpoints) {
    for (let left = count; left > 0; left -= PER_CALL) {
      const events = range(Math.min(left, PER_CALL)).map(() => event);
      await contender.api.call('POST', '/v1/events/batch', { account, body: { events } });
    }
  }
}

const resultOf = (alone: Series, beside: Series, ...shown: Metric[]) => ({
  series: [alone, beside],
  shown: ['p50', 'p99', ...shown] satisfies Metric[],
  findings: [ratio('p99', beside, alone, { atMost: 3 })],
});

const besideBacklog = (mode: Mode): Scenario => ({
  name: `${mode.prefix}beside-backlog`,
  about: `An endpoint at ${mode.perSecond} events a second while another account's backlog drains flat out, both ${mode.inWords}.`,
  async run(rig) {
    const { alone, measure, seconds } = await healthyOf(rig, mode);
    const settings: Settings = { ...mode.settings, ordered: false };
    const neighbour = await audienceOf(rig, installationOf(rig, mode), { settings, size: 1, always: 200 });
    const { api } = neighbour.contender;
    const { unmeasured } = rig.receiver;
    let backlog = Math.ceil(mode.backlogPerSecond * seconds);
    let endsAt = unmeasured.answered;
    await act(api, 'pause', neighbour.endpoints);

    /** A backlog that ran out before the measurement did proves nothing, so that one is taken again. */
    async function besideIt(): Promise<Sample> {
      const more = Math.max(0, unmeasured.answered + backlog - endsAt);
      await queueFor(neighbour, more, 1000);
      endsAt += more;
      await rig.settle();
      const beforeResume = unmeasured.answered;
      await act(api, 'resume', neighbour.endpoints);
      await until('the backlog moves', () => unmeasured.answered > beforeResume, { everyMs: 20 });
      const [before, startedAt] = [unmeasured.answered, now()];
      const sample = await measure();
      const neighbourPerSecond = (unmeasured.answered - before) / ((now() - startedAt) / 1000);
      const lasted = unmeasured.answered < endsAt;
      await act(api, 'pause', neighbour.endpoints);
      if (lasted) return { ...sample, neighbourPerSecond };
      backlog *= 2;
      return besideIt();
    }

    const [beside] = await alternate(rig, [{ label: 'Beside a backlog', measure: besideIt }]);
    return resultOf(alone, beside, 'neighbourPerSecond');
  },
});

const besideHanging = (mode: Mode): Scenario => ({
  name: `${mode.prefix}beside-hanging`,
  about:
    `An endpoint at ${mode.perSecond} events a second beside accounts whose receivers never answer, all ${mode.inWords}. ` +
    `Each of those asks for ${MAX_IN_FLIGHT} requests at once. Measuring begins once all are open.`,
  async run(rig) {
    const { alone, measure } = await healthyOf(rig, mode);
    const { unmeasured } = rig.receiver;
    const size = rig.options.hangingAccounts ?? mode.hangingAccounts;
    const asked = size * MAX_IN_FLIGHT;
    const settings: Settings = { ...mode.settings, ordered: false, max_in_flight: MAX_IN_FLIGHT };
    const plan = { settings, size, accountEach: true, always: 'hang' } as const;
    const hangers = await audienceOf(rig, installationOf(rig, mode), plan);
    const patient = { $set: { timeout_seconds: HANGING_TIMEOUT_SECONDS }, $inc: { revision: 1 } };
    await hangers.contender.db.collection('endpoints').updateMany({ ordered: false }, patient);

    await queueFor(hangers, MAX_IN_FLIGHT, 100);
    // Any sooner, and this would measure a flood of new deliveries.
    await until(`${asked} requests hang (--hanging asks for fewer)`, () => unmeasured.hanging >= asked);
    report(`  ${asked} requests hang`);
    await rig.settle();
    async function besideThem(): Promise<Sample> {
      const sample = await measure();
      if (unmeasured.hanging < asked) throw new Error('Some requests stopped hanging before the round was over.');
      return { ...sample, hanging: unmeasured.hanging };
    }
    const [beside] = await alternate(rig, [{ label: 'Beside hanging requests', measure: besideThem }]);

    // A worker that is told to stop waits for its open requests.
    const releasing = setInterval(rig.receiver.release, 500);
    await hangers.contender.stop().finally(() => clearInterval(releasing));
    return resultOf(alone, beside, 'hanging', 'peakRssMb');
  },
});

const besideDead: Scenario = {
  name: 'beside-dead',
  about: `An endpoint at ${FAST_PATH.perSecond} events a second beside 10,000 endpoints that are paused and probed, and owed a million events.`,
  async run(rig) {
    const mode = { ...FAST_PATH, prefix: 'dead-' };
    const { alone, measure } = await healthyOf(rig, mode);
    const contender = await installationOf(rig, mode);
    const url = rig.receiver.urlAnswering(503, 'dead');
    const accountOf = (index: number) => `${contender.accountPrefix}-dead-${Math.floor(index / 100)}`;
    const dead = range(20 * rig.options.many).map((index) => ({ account: accountOf(index), url, events: [] }));
    await makeDead(contender.db, await contender.addEndpoints(dead, { secret: rig.receiver.secretOf('/dead') }), 100);
    // The probes that came due while the rest were being stored.
    await sleep(10_000);

    async function besideThem(): Promise<Sample> {
      const [before, startedAt] = [rig.receiver.unmeasured.answered, now()];
      const sample = await measure();
      return {
        ...sample,
        neighbourPerSecond: (rig.receiver.unmeasured.answered - before) / ((now() - startedAt) / 1000),
      };
    }
    const [beside] = await alternate(rig, [{ label: 'Beside dead endpoints', measure: besideThem }]);
    await contender.stop();
    return resultOf(alone, beside, 'neighbourPerSecond', 'peakRssMb');
  },
};

/** Hanging comes second, since it stops the installation. */
export const isolation = [
  besideDead,
  ...[FAST_PATH, DEFAULT_MODE].flatMap((mode) => [besideBacklog(mode), besideHanging(mode)]),
];
