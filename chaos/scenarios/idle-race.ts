import pMap from 'p-map';
import type { Lane } from '../rig/lane.ts';
import type { Scenario } from '../rig/trial.ts';
import { poll, range, sleep } from '../rig/wait.ts';

/** A drain that has sent a lone event lets go at the log's next tick. */
const TICK_MS = 500;
const ENDPOINTS = 24;

/** With the sweep off, each publish is timed for the moment when its endpoint's drain lets go. */
export const idleRace: Scenario = {
  name: 'idle-race',
  async run(trial) {
    await trial.start({ seam: 'no-sweep' });
    const tenant = await trial.tenant('racing');
    const create = (index: number) => tenant.lane(`racer-${index}`, { workflow_per: 'failure' });
    const lanes = await pMap(range(ENDPOINTS), create, { concurrency: 2 });
    const leases = trial.db.collection<{ _id: string; term: number; held: boolean }>('endpoints');
    const wanted = trial.size(300, 30);
    let publishes = 0;
    let handovers = 0;

    // Nothing more is published until an event arrives, so no later wake can rescue a stranded one.
    async function race(lane: Lane): Promise<void> {
      const random = trial.random.stream(lane.name);
      const drainsSoFar = async () => (await leases.findOne({ _id: lane.id }))?.term;
      await lane.receives(await lane.publish());
      for (let drains = await drainsSoFar(); handovers < wanted; ) {
        await sleep(Math.max(0, TICK_MS - (Date.now() % TICK_MS) + random.between(-60, 120)));
        await lane.receives(await lane.publish());
        const before = drains;
        drains = await drainsSoFar();
        publishes++;
        if (drains !== before) handovers++;
        // A drain that has had a second event stays for more, so the race starts over once it has gone.
        else {
          await poll('a drain to leave', async () => !(await leases.findOne({ _id: lane.id }))?.held);
          await lane.receives(await lane.publish());
          drains = await drainsSoFar();
        }
      }
    }

    await Promise.all(lanes.map(race));
    trial.notes.push(`${publishes} timed publishes, of which ${handovers} just missed their drain`);
  },
};
