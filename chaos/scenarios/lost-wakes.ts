import pMap from 'p-map';
import type { Scenario } from '../rig/trial.ts';
import { range, seconds, timeOf } from '../rig/wait.ts';

/** No API reaches Temporal and no owner hears of an event or an outcome, which leaves the watchdog to start everything. */
export const lostWakes: Scenario = {
  name: 'lost-wakes',
  async run(trial) {
    await trial.start({ seam: 'no-wakes' });
    const tenant = await trial.tenant('unwoken');

    const waits = await pMap(range(trial.size(8, 2)), async (index) => {
      const lane = await tenant.lane(`lane-${index}`, { workflow_per: index % 2 === 0 ? 'delivery' : 'failure' });
      await lane.refuseOne(410);
      await lane.publish(3);
      await lane.act('resume');
      return timeOf(() => lane.catchesUp());
    });

    const dropped = trial.members.map(({ output }) => output.split('Dropped a wake.').length - 1);
    trial.expect(
      dropped.slice(0, trial.apis.length).every((count) => count > 0),
      'An API dropped no wake.',
    );
    trial.notes.push(
      `${dropped.reduce((sum, count) => sum + count)} wakes dropped`,
      `a resume took up to ${seconds(Math.max(...waits))}`,
    );
  },
};
