import { availableParallelism } from 'node:os';
import { execa } from 'execa';
import { arrivalsByEvent } from '../checker/arrivals.ts';
import { type Lane, MODES } from '../rig/lane.ts';
import type { Scenario } from '../rig/trial.ts';
import { range } from '../rig/wait.ts';

const SIBLINGS = 8;
const REFUSALS = 2;
const LIMIT_MS = 30_000;

/** Publishes events together, and gives the time from the first one's first attempt to the last one's. */
async function spreadOfSiblings(lane: Lane): Promise<number> {
  const events = await lane.publish(SIBLINGS);
  await lane.receives(events);
  const byEvent = arrivalsByEvent(lane.arrivals);
  const firstAttempts = events.map(({ id }) => Number(byEvent.get(id)?.[0]?.at));
  return Math.max(...firstAttempts) - Math.min(...firstAttempts);
}

/** Other programs take most of the CPU, so that hand-offs through Temporal time out and are lost. */
export const starved: Scenario = {
  name: 'starved',
  alone: true,
  async run(trial) {
    await trial.start();
    const tenant = await trial.tenant('starved');
    for (const workflow_per of MODES) {
      const lane = await tenant.lane(workflow_per, { workflow_per, ordered: false, timeout_seconds: 30 });
      lane.answer = ({ message }) =>
        lane.arrivals.filter((each) => each.message === message).length > REFUSALS ? 200 : 503;
    }

    const forMs = trial.size(70_000, 5000);
    const endAt = Date.now() + forMs;
    const spin = () => execa(process.execPath, ['-e', `while (Date.now() < ${endAt});`], { reject: false });
    const spinners = range(trial.size(6, 1) * availableParallelism()).map(spin);
    trial.cleanup.add(() => spinners.map((spinner) => spinner.kill()));

    const spreads: number[] = [];
    // A worker that is starved for long enough is taken for dead, so each round may have a takeover.
    while (Date.now() < endAt) {
      spreads.push(...(await trial.disrupt(() => Promise.all(tenant.lanes.map(spreadOfSiblings)))));
    }
    trial.notes.push(
      `${spinners.length} busy loops for ${forMs / 1000} s`,
      `${spreads.length} groups of ${SIBLINGS} events`,
    );
    trial.limit("longest wait behind a sibling's first attempt", Math.max(...spreads), LIMIT_MS);
  },
};
