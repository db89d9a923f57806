import pMap from 'p-map';
import { Api } from '../rig/api.ts';
import { type Lane, MODES, type Mode } from '../rig/lane.ts';
import { createMany } from '../rig/many-endpoints.ts';
import { startReceiver } from '../rig/receiver.ts';
import type { Tenant } from '../rig/tenant.ts';
import type { Scenario, Trial } from '../rig/trial.ts';
import { range, sleep, timeOf, until } from '../rig/wait.ts';

/** For an event and its retry, which waits one second of that. */
const LIMIT_MS = { failure: 6000, delivery: 15_000 };
/** Even a quick run on a busy machine fails at this. */
const GIVE_UP_MS = 25_000;
const MAX_IN_FLIGHT = 64;

interface Greed {
  endpoints: number;
  /** Each goes to every endpoint. */
  events: number;
  /** Is given how many times that endpoint has now had that event. */
  answer(attempt: number): number | Promise<number>;
  /** The attempt that the receiver must have seen for the greed to count as tried. */
  reaches: number;
}

const hang = () => new Promise<number>(() => {});
const WIDE = { endpoints: 40, events: 2 * MAX_IN_FLIGHT };

/** The first two go for attempts, the third for log writes and workflow starts, and the last for wakes. */
const GREEDS = {
  'first attempts that hang': { ...WIDE, answer: hang, reaches: 1 },
  'retries that hang': { ...WIDE, answer: (attempt) => (attempt === 1 ? 503 : hang()), reaches: 2 },
  'retries that fail': { ...WIDE, answer: () => 503, reaches: 2 },
  'events for 500 endpoints': { endpoints: 500, events: 100, answer: () => 200, reaches: 1 },
} satisfies Record<string, Greed>;

/** Sets a new account to its greed. */
async function unleash(trial: Trial, account: string, workflow_per: Mode, greed: Greed) {
  const receiver = await startReceiver();
  trial.cleanup.add(receiver.close);
  const attempts = new Map<string, number>();
  let furthest = 0;
  async function receive({ path, message }: { path: string; message: string }): Promise<number> {
    const attempt = (attempts.get(path + message) ?? 0) + 1;
    attempts.set(path + message, attempt);
    furthest = Math.max(furthest, attempt);
    return greed.answer(attempt);
  }

  const api = new Api(trial, account);
  const settings = { workflow_per, ordered: false, max_in_flight: MAX_IN_FLIGHT, timeout_seconds: 60 };
  const urls = range(greed.endpoints).map(() => ({ url: receiver.add({ secrets: [], receive }) }));
  await createMany(trial, api, { ...settings, retry_schedule: range(20).map(() => 1) }, urls);
  await api.post('/v1/events/batch', { events: range(greed.events).map((data) => ({ type: 'greed', data })) }, 'greed');

  return {
    tried: () => until(`attempt ${greed.reaches} of ${account}`, () => furthest >= greed.reaches),
    async end() {
      await api.insist('DELETE', `/v1/accounts/${account}`);
      receiver.close();
    },
  };
}

/** How long an event takes to be refused once and then accepted. */
function probe(lane: Lane): Promise<number> {
  lane.answerNext(503);
  return timeOf(async () => lane.receives(await lane.publish(), GIVE_UP_MS));
}

/** Gives the slowest probe. Each has an endpoint that was never sent to, so nothing is awake for it already. */
async function probeBeside(trial: Trial, modest: Tenant, account: string, mode: Mode, greed: Greed): Promise<number> {
  const create = (index: number) =>
    pMap(MODES, (workflow_per) => modest.lane(`beside-${account}-${index}-${workflow_per}`, { workflow_per }));
  const rounds = await pMap(range(trial.size(3, 2)), create, { concurrency: 1 });
  // A customer's endpoints are older than the flood. The answer shows that their workflows have begun.
  await pMap(rounds.flat(), ({ id }) => trial.temporal.workflow.getHandle(id).query('status'), { concurrency: 1 });
  const greedy = await unleash(trial, account, mode, greed);
  const times: number[] = [];
  try {
    // The first round meets the onset. The others wait until the account has taken what it can.
    for (const [index, lanes] of rounds.entries()) {
      if (index > 0) await greedy.tried().then(() => sleep(trial.size(7000, 5000)));
      times.push(...(await pMap(lanes, probe)));
    }
  } finally {
    await greedy.end();
  }
  return Math.max(...times);
}

/** One account after another tries to take more than its share, while a modest one's events must get through. */
const greedyIn = (mode: Mode, name: string, quickGreed: keyof typeof GREEDS): Scenario => ({
  name,
  alone: true,
  async run(trial) {
    await trial.start({ isLight: mode === 'delivery' });
    const modest = await trial.tenant('modest');
    const greeds = Object.entries(GREEDS).filter(([what]) => !trial.quick || what === quickGreed);
    for (const [index, [what, greed]] of greeds.entries())
      trial.limit(`beside ${what}`, await probeBeside(trial, modest, `greedy-${index}`, mode, greed), LIMIT_MS[mode]);
  },
});

export const greedy = greedyIn('failure', 'greedy', 'first attempts that hang');
export const defaultGreedy = greedyIn('delivery', 'default-greedy', 'retries that hang');
