import pMap from 'p-map';
import { type Lane, MODES } from '../rig/lane.ts';
import type { Scenario } from '../rig/trial.ts';
import { range, sleep } from '../rig/wait.ts';

/** An owner logs a lone event this long after it, and the endpoint is then idle. */
const TICK_MS = 250;
const ENDPOINTS = 24;

/** With the watchdog off, each publish comes about when its endpoint's last event is being finished. */
export const idleRace: Scenario = {
  name: 'idle-race',
  async run(trial) {
    await trial.start({ seam: 'no-watchdog' });
    const tenant = await trial.tenant('racing');
    const create = (index: number) => tenant.lane(`racer-${index}`, { workflow_per: MODES[index % MODES.length] });
    const lanes = await pMap(range(ENDPOINTS), create, { concurrency: 2 });
    const each = trial.size(50, 5);

    // Nothing more is published until an event arrives, so no later news can rescue a stranded one.
    async function race(lane: Lane): Promise<void> {
      const random = trial.random.stream(lane.name);
      for (const round of range(each)) {
        await lane.receives(await lane.publish());
        await sleep(random.between(0, round % 2 === 0 ? 20 : TICK_MS));
      }
    }

    await Promise.all(lanes.map(race));
    trial.notes.push(`${each * ENDPOINTS} timed publishes`);
  },
};
