import pMap from 'p-map';
import { buildCommit } from '../../bench/support/checkout.ts';
import type { LogRow } from '../checker/records.ts';
import { type Lane, MODES, type Mode } from '../rig/lane.ts';
import { retryLateness } from '../rig/retry-time.ts';
import { limitStall, longestStall, STALL_LIMIT_MS } from '../rig/stall.ts';
import type { Tenant } from '../rig/tenant.ts';
import type { Scenario, Trial } from '../rig/trial.ts';
import { poll, seconds } from '../rig/wait.ts';

const RELEASE = { version: '0.3.0', commit: 'df231c0' };
/** Long enough that a timer which the old build set runs out on the new one. */
const TIMER_SECONDS = 20;

/** Leaves work unfinished on the old build, and gives what finishes it on the new one. */
type Unfinished = (trial: Trial, lane: Lane) => Promise<() => Promise<unknown>>;

async function expectStillPaused(trial: Trial, lane: Lane, requests: number): Promise<void> {
  const { status } = await lane.state();
  trial.expect(status === 'paused' && lane.arrivals.length === requests, `${lane.name} did not stay paused.`);
}

const UNFINISHED: Record<string, { retry_schedule?: number[]; leave: Unfinished }> = {
  timer: {
    retry_schedule: [TIMER_SECONDS],
    async leave(trial, lane) {
      const refused = await lane.refuseOne(503);
      await lane.publish(2);
      return async () => {
        const lateMs = await retryLateness(lane, refused);
        trial.expect(lateMs >= 0, `The retry of ${lane.name} went ${seconds(-lateMs)} early.`);
        trial.limit(`the retry of ${lane.name} was late by`, lateMs, STALL_LIMIT_MS);
      };
    },
  },

  waiting: {
    retry_schedule: [3600],
    async leave(trial, lane) {
      const refused = await lane.refuseOne(503);
      await lane.publish(2);
      return async () => {
        const now = await lane.tenant.api.get<LogRow>(`/v1/deliveries/${refused.id}`);
        const kept = now.tries === 1 && now.next_attempt_at === refused.next_attempt_at;
        trial.expect(kept, `The waiting delivery of ${lane.name} became ${JSON.stringify(now)}.`);
        await lane.tenant.api.post(`/v1/deliveries/${refused.id}/retry`);
      };
    },
  },

  gone: {
    async leave(trial, lane) {
      await lane.refuseOne(410);
      await lane.publish(2);
      return async () => {
        await expectStillPaused(trial, lane, 1);
        await trial.temporal.workflow.getHandle(lane.id).signal('resume');
      };
    },
  },

  paused: {
    async leave(trial, lane) {
      await lane.act('pause');
      await lane.publish(3);
      return async () => {
        await expectStillPaused(trial, lane, 0);
        await lane.act('resume');
      };
    },
  },

  quiet: {
    async leave(_trial, lane) {
      await lane.receives(await lane.publish());
      return () => lane.publish();
    },
  },
};

/** Gives what finishes the work, and checks that the workflow which the old build started is the one that carried on. */
async function leaveUnfinished(trial: Trial, tenant: Tenant, kind: string, workflow_per: Mode) {
  const { leave, retry_schedule = [1] } = UNFINISHED[kind] as (typeof UNFINISHED)[string];
  const lane = await tenant.lane(`${kind}-${workflow_per}`, { workflow_per, retry_schedule });
  const finish = await leave(trial, lane);
  const handle = trial.temporal.workflow.getHandle(lane.id);
  const firstRun = async () => (await handle.describe()).raw.workflowExecutionInfo?.firstRunId;
  const started = await poll(`the workflow of ${lane.name}`, () => firstRun().catch(() => undefined));

  return async () => {
    await finish();
    await lane.catchesUp();
    trial.expect((await firstRun()) === started, `The workflow of ${lane.name} did not carry on.`);
    // A query has the new build replay the old one's history.
    const isActive = async () => (await handle.query<{ status: string }>('status')).status === 'active';
    await poll(`the workflow of ${lane.name} to say that it is active`, isActive, 30_000);
  };
}

/** The last release's processes are stopped under load, and this one's started. No disruption is declared, so nothing may repeat. */
export const upgrade: Scenario = {
  name: 'upgrade',
  alone: true,
  async run(trial) {
    const checkout = await buildCommit(RELEASE.commit);
    if (!checkout) return trial.skip(`it builds ${RELEASE.commit}, so it needs a clone with full history`);
    const steady = await trial.start({ checkout });
    const tenant = await trial.tenant('carried');
    const kinds = Object.keys(UNFINISHED).flatMap((kind) => MODES.map((mode) => ({ kind, mode })));
    const finishers = await pMap(kinds, ({ kind, mode }) => leaveUnfinished(trial, tenant, kind, mode), {
      concurrency: 4,
    });

    await steady.tenant.publish('frequent', trial.size(1000, 200));
    const codes = await Promise.all(trial.members.map((member) => member.end('SIGTERM')));
    trial.expect(
      codes.every((code) => code === 0),
      `They exited with ${codes.join(', ')}.`,
    );
    await Promise.all(trial.members.map((member) => member.start()));
    const stall = await longestStall(steady, Date.now());

    await Promise.all(finishers.map((finish) => finish()));
    trial.notes.push(`${kinds.length} endpoints' unfinished work carried on from ${RELEASE.version}`);
    limitStall(trial, 'after the start', stall);
  },
};
