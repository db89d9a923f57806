/** The rule in docs/architecture.md, "Why no endpoint can be stranded", with every hint lost. */
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { eventually } from './support/eventually.ts';
import { startReceiver } from './support/receiver.ts';
import { useService } from './support/service.ts';

const service = useService({}, { sweepEveryMs: 300 });
const OPEN = ['pending', 'retrying', 'held'];
const LONG_AGO = new Date(1);

/** What a crash, a lost write or a process of 0.2.0 may leave on an endpoint that nobody is draining. */
const LEFTOVERS = [
  { $unset: { dueAt: true } },
  { $set: { stalled: true }, $unset: { dueAt: true } },
  { $set: { held: true, holder: 'dead', dueAt: LONG_AGO }, $inc: { term: 1 } },
  { $set: { reservedUntil: LONG_AGO, dueAt: LONG_AGO } },
];

const step = fc.oneof(
  { weight: 3, arbitrary: fc.record({ publish: fc.integer({ min: 1, max: 2 }) }) },
  fc.record({ answer: fc.constantFrom(500, 410) }),
  fc.record({ act: fc.constantFrom('pause', 'resume', 'move', 'switch mode') }),
  fc.record({ leftover: fc.constantFrom(...LEFTOVERS) }),
);
const story = fc.record({
  ordered: fc.constantFrom(true, 'key', false),
  workflow_per: fc.constantFrom('delivery', 'failure'),
  steps: fc.array(step, { minLength: 6, maxLength: 9 }),
});

/** Each event is in the queue or in the log, once. An unfinished delivery is marked, unless its endpoint is stopped. */
async function expectRuleToHold(id, published) {
  await service.db.client.connect();
  const { endpoint, runs, deliveries } = await service.db.client.withSession({ snapshot: true }, async (session) => {
    const find = (name, filter) =>
      service.db.collection(name).find(filter, { session, readConcern: 'snapshot' }).toArray();
    const [endpoint] = await find('endpoints', { _id: id });
    return {
      endpoint,
      runs: await find('queue', { endpoint: id }),
      deliveries: await find('deliveries', { endpoint: id }),
    };
  });
  const seqs = [...runs.flatMap(({ entries }) => entries.map(({ seq }) => seq)), ...deliveries.flatMap((d) => d.seqs)];
  expect(seqs.sort((one, other) => one - other)).toEqual(published);
  const unmarked = deliveries.filter(({ status, checkAt }) => OPEN.includes(status) && !checkAt);
  if (!endpoint.pausedReason) expect(unmarked).toEqual([]);
}

async function play({ steps, ...fields }) {
  const api = await service.admin.newAccount();
  const answers = [];
  const receiver = await startReceiver(answers);
  const endpoint = await api.endpoint(receiver, { ...fields, retry_schedule: Array(9).fill(1) });
  const published = [];
  const act = {
    pause: () => api.post(`${endpoint.path}/pause`),
    resume: () => api.post(`${endpoint.path}/resume`),
    move: () => api.patch(endpoint.path, { url: `${receiver.url}/${published.length}` }),
    'switch mode': () => api.patch(endpoint.path, { workflow_per: published.length % 2 ? 'delivery' : 'failure' }),
  };
  for (const each of steps) {
    if (each.publish) published.push(...(await api.publishNumbers(each.publish)).map(({ seq }) => seq));
    if (each.answer) answers.push(each.answer);
    if (each.act) await act[each.act]();
    if (each.leftover)
      await service.db.collection('endpoints').updateOne({ _id: endpoint.id, held: false }, each.leftover);
    await expectRuleToHold(endpoint.id, published);
  }

  async function unsent() {
    await expectRuleToHold(endpoint.id, published);
    const { status, backlog } = await api.get(endpoint.path);
    if (status === 'paused') await act.resume();
    return backlog;
  }
  await eventually(unsent, { interval: 1000, timeout: 200_000 }).toBe(0);
  const accepted = receiver.requests.filter(({ status }) => status === 200).map(({ json }) => json.id);
  expect(new Set(accepted).size).toBe(published.length);
}

test('whatever happens to an endpoint, the sweep alone gets all that it is owed sent', {
  timeout: 240_000,
}, async () => {
  const hints = vi.spyOn(service.engine.hints, 'send').mockImplementation(() => {});
  await Promise.all(fc.sample(story, { seed: 13, numRuns: 10 }).map(play));
  expect(hints).toHaveBeenCalled();
});
