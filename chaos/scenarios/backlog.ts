import type { Published } from '../checker/records.ts';
import type { Lane } from '../rig/lane.ts';
import type { Scenario, Trial } from '../rig/trial.ts';
import { poll, sleep, timeOf } from '../rig/wait.ts';

const LIMIT_MS = 2000;

/** Replays the oldest events. The APIs are killed during the call, and a worker while it sends them. */
async function replayUnderFire(trial: Trial, lane: Lane, events: Published[], until: string): Promise<void> {
  const { api } = lane.tenant;
  const path = `${lane.path}/replay`;
  const body = { since: new Date(0), until };
  for (const { id } of events) lane.replayed.add(id);

  const cutShort = api.call('POST', path, { body, key: 'replay' });
  await sleep(trial.random.between(0, events.length / 20));
  await trial.crash(trial.apis);
  trial.expect((await cutShort).status === 0, 'The replay was answered before the kill.');
  const { queued } = await api.post<{ queued: number }>(path, body, 'replay');
  trial.expect(queued === events.length, `The replay queued ${queued} of ${events.length}.`);

  await lane.receives(events.slice(0, events.length / 10));
  const held = await lane.holdNext();
  await trial.crash([trial.senderOf(held.arrival)]);
  held.release(200);
  const again = await api.post<{ queued: number }>(path, body);
  trial.expect(again.queued === 0, `A second replay queued ${again.queued}.`);
}

/** Two paused endpoints with a long backlog. One is resumed from now and replayed, and the other deleted. */
export const backlog: Scenario = {
  name: 'backlog',
  alone: true,
  async run(trial) {
    await trial.start();
    const tenant = await trial.tenant('hoarding');
    const resumed = await tenant.lane('resumed', { events: ['old', 'new'], workflow_per: 'failure' });
    const deleted = await tenant.lane('deleted', { events: ['old'], format: 'batch' });
    await Promise.all([resumed.act('pause'), deleted.act('pause')]);
    const oldest = await tenant.publish('old', trial.size(10_000, 2000));
    await sleep(5);
    const afterOldest = new Date().toISOString();
    await tenant.publish('old', trial.size(200_000, 12_000) - oldest.length);
    trial.notes.push(`backlogs of ${tenant.lastSeq.toLocaleString('en')}`);

    trial.limit('resume from now', await timeOf(() => resumed.resumeFromNow()), LIMIT_MS);
    await poll('the skipping to begin', async () => (await resumed.deliveriesOf(oldest[0])).length);
    trial.limit('delete', await timeOf(() => deleted.delete()), LIMIT_MS);
    await trial.kill(trial.members);
    await Promise.all(trial.apis.map((api) => api.start()));
    for (const lane of [resumed, deleted]) {
      trial.expect(!(await lane.isCutOffLogged()), `The backlog of ${lane.name} was all logged before the kill.`);
    }
    await Promise.all(trial.workers.map((worker) => worker.start()));

    await replayUnderFire(trial, resumed, oldest, afterOldest);
    await tenant.publish('new', 10);
    trial.notes.push(`both killed midway, as was a replay of ${oldest.length.toLocaleString('en')}`);
  },
};
