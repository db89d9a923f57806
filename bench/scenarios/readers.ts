import { setTimeout as sleep } from 'node:timers/promises';
import { finding, ratio, type Sample, type Series, valuesOf } from '../results/result.ts';
import { alternate } from '../results/rounds.ts';
import { buildFixture, type Fixture } from '../routes/fixture.ts';
import { now } from '../support/clock.ts';
import { percentile, range } from '../support/lists.ts';
import { watchUsage } from '../support/usage.ts';
import type { Scenario } from './scenario.ts';

const LOOPS = 30;
const LISTS = 100;
const WAITERS = 1000;
const PUBLISH_EVERY_MS = 20;
/** Long enough for a reader to use up its burst, and for waiters to connect. */
const LEAD_MS = 1500;
const LARGE_EVENT = { type: 'bench.large', data: 'x'.repeat(1024 * 1024 - 2) };

/** Every GET in the API's description, aimed at the fixture, and asking for the longest page that it can. */
async function readPaths({ watch, alertId, endpointId, eventId, deliveryId }: Fixture): Promise<string[]> {
  type Paths = Record<string, { get?: { parameters?: { name: string }[] } }>;
  const { paths } = await watch.untimed<{ paths: Paths }>('GET /openapi.json');
  const ids: Record<string, string> = {
    accounts: watch.account,
    alerts: alertId,
    webhook_endpoints: endpointId,
    events: eventId,
    deliveries: deliveryId,
  };
  return Object.entries(paths).flatMap(([path, { get }]) => {
    const query = get?.parameters?.some(({ name }) => name === 'limit') ? '?limit=1000' : '';
    if (path === '/v1/owner') return `${path}?id=${deliveryId}`;
    return get ? path.replace(/(\w+)\/{\w+}/g, (_, kind) => `${kind}/${ids[kind]}`) + query : [];
  });
}

export const besideReaders: Scenario = {
  name: 'beside-readers',
  about:
    `One account's publishes, while another runs ${LOOPS} loops of each read route, ${LISTS} loops of 8 MiB event ` +
    `lists, or ${WAITERS} feed waiters that get one 1 MiB event. The readers pay no heed to Retry-After.`,
  async run(rig) {
    const { quick, seconds } = rig.options;
    const fixture = await buildFixture(rig, 'readers', quick ? 1000 : 10_000);
    const { api, processes, accountPrefix } = fixture.contender;
    const { account } = fixture.watch;
    const quiet = `${accountPrefix}-quiet`;
    await api.call('PUT', `/v1/accounts/${quiet}`, { body: {} });
    const connection = { webhook_url: rig.receiver.urlAnswering(200, 'connection') };
    await api.call('PUT', '/api/v1/connection', { account, body: connection });
    const publishLarge = () => api.call<{ seq: number }>('POST', '/v1/events', { account, body: LARGE_EVENT });

    async function timePublishes(goOn = () => false): Promise<Sample> {
      const usage = watchUsage({ api: processes.api, worker: processes.api });
      const latencies: number[] = [];
      for (const end = now() + seconds * 1000; now() < end || goOn(); await sleep(PUBLISH_EVERY_MS)) {
        const startedAt = now();
        await api.call('POST', '/v1/events', { account: quiet, body: { type: 'bench.quiet', data: {} } });
        latencies.push(now() - startedAt);
      }
      const { peakRssMb }: Sample = usage(latencies.length);
      return { p50: percentile(latencies, 50), p99: percentile(latencies, 99), peakApiRssMb: peakRssMb, latencies };
    }

    async function besideLoops(path: string, loops: number): Promise<Sample> {
      let reading = true;
      let answered = 0;
      const startedAt = now();
      const readers = range(loops).map(async () => {
        while (reading) if (await api.discard(path, account)) answered++;
      });
      const stop = () => {
        reading = false;
      };
      const measuring = sleep(LEAD_MS).then(() => timePublishes());
      const [sample] = await Promise.all([measuring.finally(stop), ...readers]);
      return { ...sample, neighbourPerSecond: (answered * 1000) / (now() - startedAt) };
    }

    async function besideWaiters(): Promise<Sample> {
      const { seq } = await publishLarge();
      let open = WAITERS;
      const waiters = range(WAITERS).map(() =>
        api.discard(`/api/v1/events?after=${seq}&wait=30`, account).finally(() => open--),
      );
      await sleep(LEAD_MS);
      const [sample] = await Promise.all([timePublishes(() => open > 0), publishLarge(), ...waiters]);
      return sample;
    }

    const measure = async (label: string, sample: () => Promise<Sample>): Promise<Series> => {
      await rig.settle();
      return (await alternate(rig, [{ label, measure: sample }], 1))[0];
    };
    await timePublishes();
    const alone = await measure('Alone', timePublishes);
    const beside: Series[] = [];
    const paths = await readPaths(fixture);
    for (const path of quick ? paths.filter((each) => /^\/v1\/(me|events\?|deliveries\?)/.test(each)) : paths) {
      beside.push(await measure(`Beside \`${path}\``, () => besideLoops(path, LOOPS)));
    }
    for (const _ of range(9)) await publishLarge();
    beside.push(await measure(`Beside ${LISTS} large lists`, () => besideLoops('/v1/events?limit=1000', LISTS)));
    beside.push(await measure(`Beside ${WAITERS} waiters`, besideWaiters));
    await fixture.contender.stop();

    const worstFirst = beside.map((each) => ratio('p50', each, alone, { atMost: 3 })).sort((a, b) => b.value - a.value);
    const peak = (series: Series[]) => Math.max(...series.flatMap((each) => valuesOf(each, 'peakApiRssMb')));
    const findings = [
      ...worstFirst.filter(({ met }, place) => place === 0 || !met),
      finding("The API's peak memory: beside readers / alone", peak(beside) / peak([alone]), 'x', { atMost: 2 }),
    ];
    return { series: [alone, ...beside], shown: ['p50', 'p99', 'neighbourPerSecond', 'peakApiRssMb'], findings };
  },
};
