import { join } from 'node:path';
import pMap from 'p-map';
import { falseClock, findFakeTime } from '../rig/false-clock.ts';
import { MODES } from '../rig/lane.ts';
import type { Member } from '../rig/member.ts';
import { retryLateness } from '../rig/retry-time.ts';
import { limitStall, longestStall, STALL_LIMIT_MS } from '../rig/stall.ts';
import type { Tenant } from '../rig/tenant.ts';
import type { Scenario, Trial } from '../rig/trial.ts';
import { poll, seconds } from '../rig/wait.ts';

const HOUR = 3600;
/** Each is 5 minutes from the other of its role, and from MongoDB. */
const AHEAD_SECONDS = { Api1: -300, Api2: 300, Worker1: 300, Worker2: -300 };
/** Long enough that the retry gets a workflow in both modes, and is still waiting when the clocks jump. */
const RETRY_SECONDS = 20;
const MOST_SIGNATURE_ERROR_MS = 30_000;

async function gaugeShows(member: Member, { api }: Tenant, aheadSeconds: number): Promise<void> {
  await poll(`the gauge of ${member.name} to show ${aheadSeconds} s`, async () => {
    const metrics = await (await fetch(`${member.url}/metrics`, { headers: api.headers })).text();
    return Math.abs(Number(/^postrider_clock_skew_seconds (.*)/m.exec(metrics)?.[1]) - aheadSeconds) < 2;
  });
}

/** Gives how late the later of two retries was, one in each mode, that were waiting while `meanwhile` ran. */
async function retriesAcross(trial: Trial, tenant: Tenant, name: string, meanwhile: () => Promise<unknown>) {
  const waiting = await pMap(MODES, async (workflow_per) => {
    const lane = await tenant.lane(`${name}-${workflow_per}`, { workflow_per, retry_schedule: [RETRY_SECONDS] });
    return { lane, refused: await lane.refuseOne(503) };
  });
  await meanwhile();
  const lateMs = await pMap(waiting, ({ lane, refused }) => retryLateness(lane, refused));
  for (const { lane } of waiting) {
    const [first, second] = lane.arrivals.map(({ at }) => at);
    const waitedMs = Number(second) - Number(first);
    trial.expect(waitedMs > RETRY_SECONDS * 1000 - 500, `A retry to ${lane.name} came after ${seconds(waitedMs)}.`);
  }
  return Math.max(...lateMs);
}

/** Every process's clock is 5 minutes off. Then they jump an hour back, and an hour ahead, and a worker is killed. */
export const clocks: Scenario = {
  name: 'clocks',
  alone: true,
  async run(trial) {
    const library = await findFakeTime();
    if (!library) return trial.skip("it needs Debian's libfaketime");
    const byName = new Map(
      Object.entries(AHEAD_SECONDS).map(([name, ahead]) => [
        name,
        { ahead, ...falseClock(library, join(trial.dir, `${name}.clock`), ahead) },
      ]),
    );
    const steady = await trial.start({ envOf: (name) => byName.get(name)?.env ?? {} });
    const tenant = await trial.tenant('waiting');

    const moveAll = (by: number) =>
      pMap(trial.members, async (member) => {
        const { set, ahead } = byName.get(member.name) as { set(seconds: number): void; ahead: number };
        set(ahead + by);
        await gaugeShows(member, tenant, ahead + by);
      });
    const lateMs: number[] = [];
    for (const [index, by] of [-HOUR, 0, HOUR].entries())
      lateMs.push(await retriesAcross(trial, tenant, `jump-${index}`, () => moveAll(by)));
    trial.limit('the latest retry was late by', Math.max(...lateMs), STALL_LIMIT_MS);

    // By its own clock, this one's leases would last 10 minutes longer than by the other's.
    await steady.tenant.publish('frequent', 300);
    const killedAt = Date.now();
    await trial.kill(trial.workers.slice(0, 1));
    limitStall(trial, 'after a kill', await longestStall(steady, killedAt));

    const arrivals = trial.tenants.flatMap(({ lanes }) => lanes.flatMap((lane) => lane.arrivals));
    const misdated = arrivals.filter(({ at, signedAt }) => Math.abs(at - signedAt) > MOST_SIGNATURE_ERROR_MS);
    trial.expect(misdated.length === 0, `${misdated.length} signatures had the wrong time.`);
  },
};
