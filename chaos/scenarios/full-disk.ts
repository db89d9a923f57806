import { mkdir, rm, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { startMongo } from '../../src/runtime/embedded/mongodb.ts';
import type { Scenario } from '../rig/trial.ts';
import { seconds, sleep, timeOf, until } from '../rig/wait.ts';

const PADDING = 'x'.repeat(100_000);

/** MongoDB's disk fills under load, so that it stops. It is started again once there is room, as a supervisor would. */
export const fullDisk: Scenario = {
  name: 'full-disk',
  async run(trial) {
    const disk = join(trial.dir, 'mongodb');
    await mkdir(disk);
    const { failed } = await execa({ reject: false })`mount -t tmpfs -o size=1g,mode=700 tmpfs ${disk}`;
    if (failed) return trial.skip('it needs the right to mount a small disk');
    trial.cleanup.add(() => execa`umount --lazy ${disk}`);
    const start = (port?: number) => startMongo({ dir: trial.dir, report: () => {}, port });
    let mongo = await start();
    trial.cleanup.add(() => mongo.kill());
    const steady = await trial.start({ mongoUri: mongo.uri });
    const { tenant } = steady;

    const filler = join(disk, 'filler');
    let obituary = '';
    let recoveryMs = 0;
    mongo.died.then((words) => {
      obituary = words;
    });
    await trial.disrupt(async () => {
      const { bavail, bsize } = await statfs(disk);
      await execa`fallocate --length ${bavail * bsize - 100_000} ${filler}`;
      // MongoDB has taken room for its journal already, so it goes on until it needs more.
      const large = tenant.publish('frequent').then(() => tenant.send(tenant.draft('frequent', 5, PADDING)));
      await until('MongoDB to stop', () => obituary);
      trial.expect(/ran out of space/.test(obituary), `MongoDB stopped for another reason: ${obituary}`);

      const draft = tenant.draft('frequent', 5);
      const { status } = await tenant.api.call('POST', draft.path, draft);
      trial.expect(status === 503, `A publish got ${status}.`);
      await sleep(trial.size(15_000, 2000));
      await rm(filler);
      mongo = await start(mongo.ports[0]);
      recoveryMs = await timeOf(() => Promise.all([large, tenant.send(draft)]).then(steady.flows));
    });
    trial.notes.push(`${tenant.api.statuses.get(503)} 503s`, `caught up ${seconds(recoveryMs)} after the restart`);
  },
};
