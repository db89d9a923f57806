import type { Scenario } from '../rig/trial.ts';
import { range, sleep } from '../rig/wait.ts';

/** `kill -9` of an API, of a worker that is sending, or of all four processes. */
export const kill: Scenario = {
  name: 'kill',
  async run(trial) {
    const steady = await trial.start();
    const { random } = trial;
    const kills = { api: 0, worker: 0, all: 0 };

    // The first strikes with a backlog and a request in flight, so there is surely something to recover.
    const backlog = await steady.tenant.lane('backlog', { workflow_per: 'failure' });
    await backlog.receives((await backlog.publish(trial.size(3000, 400))).slice(0, 50));
    const held = await backlog.holdNext();
    await trial.crash(trial.members);
    held.release(200);
    kills.all++;

    async function killApis(): Promise<void> {
      for (const api of trial.apis) {
        await sleep(apiRandom.between(0, 1500));
        await trial.crash([api]);
        kills.api++;
      }
    }

    async function killSender(all: boolean): Promise<void> {
      const arrival = await Promise.race(
        [steady.perFailure, random.pick(steady.tenant.lanes)].map((lane) => lane.nextArrival()),
      );
      // Often at once, between a POST and its record.
      await sleep(random.pick([0, random.between(0, 2000)]));
      await trial.crash(all ? trial.members : [trial.senderOf(arrival)]);
      kills[all ? 'all' : 'worker']++;
    }

    const apiRandom = random.stream('apis');
    for (const round of range(trial.size(19, 1))) {
      await (round % 6 === 5 ? killSender(true) : Promise.all([killApis(), killSender(false)]));
    }
    await backlog.catchesUp();

    const again = backlog.arrivals.filter(({ message }) => message === held.arrival.message).length > 1;
    trial.expect(again, 'The request that was in flight at the first kill was not sent again.');
    trial.notes.push(`${kills.worker} kills of a sending worker, ${kills.api} of an API, ${kills.all} of all four`);
  },
};
