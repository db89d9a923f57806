import { randomUUID } from 'node:crypto';
import type { Client } from '@temporalio/client';
import pMap from 'p-map';
import { type Lane, TIMEOUT_SECONDS } from '../rig/lane.ts';
import { retryLateness } from '../rig/retry-time.ts';
import type { Scenario, Trial } from '../rig/trial.ts';
import { poll, seconds, sleep, timeOf } from '../rig/wait.ts';

const TIME_TO_DO_HARM_MS = 5000;

type Blow = (client: Client, workflowId: string, runId: string) => Promise<unknown>;

const BLOWS: Record<string, Blow> = {
  terminate: (client, id, run) => client.workflow.getHandle(id, run).terminate(),
  cancel: (client, id, run) => client.workflow.getHandle(id, run).cancel(),
  /** To the first task, so that every signal since is played again. */
  async reset(client, workflowId, runId) {
    const firstTask = await poll('a workflow task', async () => {
      const { events } = await client.workflow.getHandle(workflowId, runId).fetchHistory();
      return events?.find((event) => event.workflowTaskCompletedEventAttributes);
    });
    await client.workflowService.resetWorkflowExecution({
      namespace: client.options.namespace,
      workflowExecution: { workflowId, runId },
      workflowTaskFinishEventId: firstTask.eventId,
      requestId: randomUUID(),
      reason: 'fault suite',
    });
  },
};

/** Brings a lane into a state, strikes, and gives how long due work then stalled. */
type State = (trial: Trial, lane: Lane, strike: (deliveryId: string) => Promise<void>) => Promise<number>;

async function staysPausedThenResumes(trial: Trial, lane: Lane, backlog: number): Promise<number> {
  await sleep(TIME_TO_DO_HARM_MS);
  const state = await lane.state();
  const isIntact = state.status === 'paused' && state.backlog === backlog;
  trial.expect(isIntact, `${lane.name} became ${state.status} with a backlog of ${state.backlog}.`);
  await lane.act('resume');
  return timeOf(() => lane.catchesUp());
}

const STATES: Record<string, State> = {
  async posting(_trial, lane, strike) {
    const [held] = await Promise.all([lane.holdNext(), lane.publish(2)]);
    const [delivery] = await lane.deliveriesOf(held.arrival.events[0]);
    await strike(String(delivery?.id));
    held.release(200);
    return timeOf(() => lane.catchesUp());
  },

  async waiting(trial, lane, strike) {
    const refused = await lane.refuseOne(503);
    await lane.publish();
    await strike(refused.id);
    trial.expect(lane.arrivals.length === 1, `${lane.name} was no longer waiting when it was struck.`);
    const lateMs = await retryLateness(lane, refused);
    trial.expect(lateMs >= 0, `The retry of ${lane.name} went ${seconds(-lateMs)} early.`);
    return lateMs;
  },

  async held(trial, lane, strike) {
    const refused = await lane.refuseOne(410);
    await lane.publish();
    await strike(refused.id);
    return staysPausedThenResumes(trial, lane, 2);
  },

  /** If the old signal took effect again, it would skip the new backlog. */
  async resumed(trial, lane, strike) {
    await lane.refuseOne(410);
    lane.expectCutOff('resumed_from_now');
    await trial.temporal.workflow.getHandle(lane.id).signal('resume', { from: 'now' });
    await lane.becomes('active');
    const refused = await lane.refuseOne(410);
    await lane.publish();
    await strike(refused.id);
    return staysPausedThenResumes(trial, lane, 2);
  },
};

/** Terminate, cancel and reset of both workflow types in each state, each on an endpoint of its own. */
export const workflows: Scenario = {
  name: 'workflows',
  alone: true,
  async run(trial) {
    await trial.start();
    const tenant = await trial.tenant('struck');
    const cases = Object.entries(STATES).flatMap(([stateName, state]) =>
      Object.entries(BLOWS).flatMap(([blowName, blow]) =>
        ['endpoint', 'delivery'].map((type) => ({ name: `${blowName}-${type}-${stateName}`, state, blow, type })),
      ),
    );

    const struck: (() => Promise<unknown>)[] = [];

    async function play({ name, state, blow, type }: (typeof cases)[number]): Promise<number> {
      // The POST is held for as long as the blow takes, and the retry must not come before it.
      const timeout_seconds = state === STATES.posting ? 30 : TIMEOUT_SECONDS;
      const lane = await tenant.lane(name, { retry_schedule: [25], timeout_seconds });
      return state(trial, lane, async (deliveryId) => {
        const id = type === 'endpoint' ? lane.id : deliveryId;
        const { runId, status } = await trial.temporal.workflow.getHandle(id).describe();
        trial.expect(status.name === 'RUNNING', `The workflow of ${name} was ${status.name} before the blow.`);
        await trial.disrupt(() => blow(trial.temporal, id, runId), lane.disruptions);
        const run = trial.temporal.workflow.getHandle(id, runId);
        struck.push(() => poll(`the run of ${name} to end`, async () => (await run.describe()).closeTime));
      });
    }

    // A quick run still has each state, blow and type, and ends on the reset after a resume from now.
    const chosen = cases.filter((_, index) => (index + 3) % trial.size(1, 5) === 0);
    const stalls = await pMap(chosen, play, { concurrency: 12 });
    for (const hasEnded of struck) await hasEnded();
    trial.notes.push(`${struck.length} runs ended`);
    trial.limit('longest stall', Math.max(...stalls), (60 + TIMEOUT_SECONDS) * 1000);
  },
};
