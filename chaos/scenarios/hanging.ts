import pMap from 'p-map';
import { Api } from '../rig/api.ts';
import { type Lane, MODES } from '../rig/lane.ts';
import { createMany } from '../rig/many-endpoints.ts';
import { watchMemory } from '../rig/memory.ts';
import { startReceiver } from '../rig/receiver.ts';
import type { Scenario, Trial } from '../rig/trial.ts';
import { range, seconds, timeOf, until } from '../rig/wait.ts';

const LIMIT_MS = 5000;
const MOST_GROWTH_MIB = 400;
const LONGEST_ONSET_MS = 600_000;
/** Past what the API allows. On a slow machine, the first attempts would otherwise end before the last have begun. */
const TIMEOUT_SECONDS = 900;

function createStuck(trial: Trial, api: Api, urls: string[]): Promise<void> {
  const endpoints = urls.map((url, index) => ({ url, workflow_per: MODES[index % MODES.length] }));
  return createMany(trial, api, { retry_schedule: [3600] }, endpoints);
}

/** The lane has never been sent to, so its event has to go the whole way through Temporal. */
async function probe(trial: Trial, lane: Lane) {
  const deliveryMs = await timeOf(async () => lane.receives(await lane.publish()));
  const pauseMs = await timeOf(async () => {
    await trial.temporal.workflow.getHandle(lane.id).signal('pause');
    await lane.becomes('paused');
  });
  return { deliveryMs, pauseMs };
}

/** Receivers that never answer and names that never resolve, beside healthy endpoints. */
export const hanging: Scenario = {
  name: 'hanging',
  alone: true,
  async run(trial) {
    const tarpit = await startReceiver();
    trial.cleanup.add(tarpit.close);
    const reached = new Set<string>();
    const hang = ({ path }: { path: string }) => new Promise<number>(() => reached.add(path));
    const urls = range(trial.size(500, 30)).map(() => tarpit.add({ secrets: [], receive: hang }));
    const names = range(trial.size(50, 6)).map((index) => `https://name-${index}.invalid/`);

    const [hangs, unresolved] = [new Api(trial, 'hangs'), new Api(trial, 'unresolved')];
    async function prepare(): Promise<void> {
      await Promise.all([createStuck(trial, hangs, urls), createStuck(trial, unresolved, names)]);
      await trial.db.collection('endpoints').updateMany({}, { $set: { timeout_seconds: TIMEOUT_SECONDS } });
    }
    await trial.start({ seam: 'silent-dns', prepare });

    const tenant = await trial.tenant('healthy');
    const early = await tenant.lane('early');
    const probes = await pMap(range(3), (index) => tenant.lane(`probe-${index}`));

    const stopWatching = watchMemory(trial, trial.workers);
    const events = range(2).map((data) => ({ type: 'stuck', data }));
    for (const api of [hangs, unresolved]) await api.post('/v1/events/batch', { events }, 'stuck');
    const onset = await probe(trial, early);
    const lookedUp = () => new Set(trial.workers.flatMap(({ output }) => output.match(/name-\d+/g) ?? [])).size;
    const allStuck = () => reached.size === urls.length && lookedUp() === names.length;
    await until('every receiver and name to be tried', allStuck, { ms: LONGEST_ONSET_MS });

    const times = await pMap(probes, (lane) => probe(trial, lane), { concurrency: 1 });
    const { open, peak } = tarpit.sockets;
    trial.expect(open === urls.length, `Only ${open} receivers were still hanging by the last probe.`);
    trial.notes.push(`${open} receivers and ${names.length} names hung at once`);
    trial.limit('healthy delivery', Math.max(...times.map(({ deliveryMs }) => deliveryMs)), LIMIT_MS);
    trial.limit('pause signal', Math.max(...times.map(({ pauseMs }) => pauseMs)), LIMIT_MS);
    trial.notes.push(`healthy delivery while all of them were being woken ${seconds(onset.deliveryMs)}`);

    const memory = await stopWatching();
    const [first = 0, most] = [memory[0], Math.max(...memory)];
    trial.notes.push(`worker memory ${first} to ${most} MiB`);
    trial.expect(most - first < MOST_GROWTH_MIB, `A worker grew from ${first} to ${most} MiB.`);
    trial.expect(peak <= urls.length, `${urls.length} ordered endpoints had ${peak} sockets.`);

    // These never accept anything, so they are not the checker's. All that they are owed must still be waiting.
    for (const api of [hangs, unresolved]) {
      const short = (await api.list<{ backlog: number }>('/v1/webhook_endpoints')).filter(
        ({ backlog }) => backlog < events.length,
      );
      trial.expect(short.length === 0, `${short.length} endpoints of ${api.account} lost part of their backlog.`);
    }
  },
};
