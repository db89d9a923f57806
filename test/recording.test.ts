import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Heartbeat } from '../src/engine/heartbeat.ts';
import { LeaseLost } from '../src/engine/log/requests.ts';
import { eventually } from './support/eventually.ts';
import { heldAnswer, startReceiver } from './support/receiver.ts';
import { useService } from './support/service.ts';

const service = useService();
const deliveries = () => service.db.collection('deliveries');

async function slowFastPathAttempts(count, fields) {
  const api = await service.admin.newAccount();
  const answer = heldAnswer();
  const receiver = await startReceiver(answer);
  const endpoint = await api.endpoint(receiver, { workflow_per: 'failure', ...fields });
  await api.publishNumbers(count);
  const log = await api.logBecomes(endpoint, Array(count).fill('pending'));
  const left = { _id: endpoint.id, held: false };
  await eventually(() => service.db.collection('endpoints').countDocuments(left)).toBe(1);
  return { api, answer, receiver, endpoint, log };
}

test('an outcome that waits for storage until its claim is over is not sent again', async () => {
  const { api, answer, receiver, endpoint, log } = await slowFastPathAttempts(1, { timeout_seconds: 60 });
  const { writer } = service.worker;
  const record = writer.record.bind(writer);
  const storage = heldAnswer();
  const held = vi.spyOn(writer, 'record').mockImplementation((...given) => storage().then(() => record(...given)));
  onTestFinished(() => held.mockRestore());
  answer.release(200);

  const now = new Date();
  await deliveries().updateOne({ _id: log[0].id }, { $set: { 'claim.until': now, checkAt: now } });
  const wasSwept = { _id: log[0].id, checkAt: { $gt: now } };
  await eventually(() => deliveries().countDocuments(wasSwept)).toBe(1);
  await sleep(1000);
  storage.release();

  await api.logBecomes(endpoint, ['sent']);
  expect(receiver.data()).toEqual([1]);
});

test('outcomes that come all at once share a few transactions', async () => {
  const fields = {
    ordered: false,
    max_in_flight: 40,
    timeout_seconds: 60,
    retry_schedule: [],
    on_exhausted: 'continue',
  };
  const { api, answer, endpoint } = await slowFastPathAttempts(40, fields);
  const reads = vi.spyOn(service.engine.store.openDeliveries, 'withIds');
  answer.release(500);

  await api.logBecomes(endpoint, Array(40).fill('failed'));
  expect(reads.mock.calls.filter(([, tx]) => tx).length).toBeLessThan(15);
});

test('stored attempts that are still open count towards the 256 that a crash can repeat', async () => {
  const api = await service.admin.newAccount();
  const slow = heldAnswer();
  const receiver = await startReceiver(({ json }) => (json.data <= 3 ? slow() : 200));
  const endpoint = await api.endpoint(receiver, { workflow_per: 'failure', ordered: false, timeout_seconds: 60 });
  await api.publishNumbers(3);
  await api.logBecomes(endpoint, Array(3).fill('pending'));
  const { writer } = service.worker;
  const write = writer.transfer.bind(writer);
  const storage = heldAnswer();
  const held = vi.spyOn(writer, 'transfer').mockImplementation((transfer) => storage().then(() => write(transfer)));
  onTestFinished(() => held.mockRestore());

  await api.publishNumbers(300, 4);
  await receiver.gets(200);
  await sleep(2000);
  const unlogged = receiver.requests.length;
  storage.release();
  slow.release(200);
  await api.logBecomes(endpoint, Array(303).fill('sent'));
  expect(unlogged).toBeLessThanOrEqual(256);
});

async function fastPathEndpoint(fields) {
  const api = await service.admin.newAccount();
  const receiver = await startReceiver();
  const endpoint = await api.endpoint(receiver, { workflow_per: 'failure', ...fields });
  return { api, receiver, endpoint, row: () => service.db.collection('endpoints').findOne({ _id: endpoint.id }) };
}

test("a replaced drain does not take its successor's rows for its own lost reply", async () => {
  const { api, endpoint, row } = await fastPathEndpoint();
  await api.publish();
  const [{ id }] = await api.logBecomes(endpoint, ['sent']);
  const current = await row();
  const replaced = { ...current, term: current.term - 1 };
  const same = { endpoint: replaced, delivery: await deliveries().findOne({ _id: id }), queued: [], attempted: true };
  await expect(service.worker.writer.transfer({ endpoint: replaced, deliveries: [same] })).rejects.toThrow(LeaseLost);
});

test('a log write whose reply is lost is not made twice, and nothing is sent again', async () => {
  const { api, receiver, endpoint } = await fastPathEndpoint();
  await api.post(`${endpoint.path}/pause`);
  await api.publishNumbers(300);
  const { store } = service.engine;
  const { transaction } = store;
  let lost = 0;
  const lossy = vi.spyOn(store, 'transaction').mockImplementation(async (...given) => {
    const result = await transaction(...given);
    if (result?.[0]?.plan?.insertions.length > 0 && lost++ < 2)
      throw Object.assign(new Error(), { code: 'ECONNRESET' });
    return result;
  });
  onTestFinished(() => lossy.mockRestore());
  await api.post(`${endpoint.path}/resume`);

  await api.logBecomes(endpoint, Array(300).fill('sent'));
  await api.becomes(endpoint.path, { backlog: 0 });
  expect([lost > 1, receiver.requests.length]).toEqual([true, 300]);
  expect((await api.get('/v1/stats')).data.reduce((sum, { sent }) => sum + sent, 0)).toBe(300);
});

test('an attempt that stalls after its claim looks again before it signs', async () => {
  const { api, receiver, endpoint } = await fastPathEndpoint({ format: 'batch' });
  const { poster } = service.worker;
  const stall = heldAnswer();
  const stalled = vi.spyOn(poster, 'pace').mockImplementationOnce(stall);
  await api.publish();
  const [{ id }] = await api.logBecomes(endpoint, ['pending']);
  await eventually(() => stalled.mock.calls.length).toBe(1);

  // Meanwhile another worker takes this one for dead, and sends the delivery.
  await deliveries().updateOne({ _id: id }, { $set: { status: 'sent', tries: 1, claim: null, checkAt: null } });
  vi.spyOn(Heartbeat.prototype, 'isUnbrokenSince').mockReturnValueOnce(false);
  stall.release('go');
  await eventually(service.worker.isSending).toBe(false);
  expect(receiver.requests).toEqual([]);
});

test('a worker that cannot sign says so, and uses no try', async () => {
  const { api, endpoint, row } = await fastPathEndpoint({ ordered: false });
  const { secrets } = await row();
  const setSecrets = (to) =>
    service.db.collection('endpoints').updateOne({ _id: endpoint.id }, { $set: { secrets: to } });
  await setSecrets([{ sealed: 'newkey.AAAA', expiresAt: null }]);
  await api.publishNumbers(3);
  await eventually(() => service.logLines.join('')).toContain('POSTRIDER_ENCRYPTION_KEY lacks the key newkey');

  await setSecrets(secrets);
  await api.post(`${endpoint.path}/rotate`);
  await api.logBecomes(endpoint, Array(3).fill({ status: 'sent', tries: 1 }));
});

test('a lost hint that a delivery was sent does not stall a drain that other hints keep busy', async () => {
  const { api, receiver } = await fastPathEndpoint({ format: 'batch' });
  const { hints } = service.engine;
  const send = hints.send.bind(hints);
  const lossy = vi.spyOn(hints, 'send').mockImplementation((all) => send(all.filter(({ sent }) => !sent)));
  onTestFinished(() => lossy.mockRestore());
  const publishAndCount = () => api.publish().then(() => receiver.requests.length);
  await eventually(publishAndCount, { interval: 500, timeout: 30_000 }).toBeGreaterThan(2);
});

test('a worker without a heartbeat gives its tasks back to Temporal, and none is lost', async () => {
  const { api, endpoint } = await fastPathEndpoint();
  const isAlive = vi.spyOn(Heartbeat.prototype, 'isAlive', 'get').mockReturnValue(false);
  onTestFinished(() => isAlive.mockRestore());
  const workflow = service.temporal.workflow.getHandle(endpoint.id);
  await workflow.signal('pause');
  // Not the log: Temporal's SDK writes to that of the first service in the process, which may be another file's.
  const history = async () => JSON.stringify(await workflow.fetchHistory());
  await eventually(history).toContain('This worker cannot reach MongoDB.');
  expect(await api.get(endpoint.path)).toMatchObject({ status: 'active' });
  isAlive.mockRestore();
  await api.becomes(endpoint.path, { status: 'paused' });
});

test('an ordered endpoint sends more than one new event between two chunks of a skipped backlog', async () => {
  const api = await service.admin.newAccount();
  const receiver = await startReceiver(200);
  const endpoint = await api.endpoint(receiver, { workflow_per: 'failure' });
  await api.post(`${endpoint.path}/pause`);
  for (const _ of ['first chunk', 'second chunk']) await api.publishNumbers(1000);

  const { writer } = service.worker;
  const transfer = writer.transfer.bind(writer);
  const published = heldAnswer();
  const sentBeforeChunk = [];
  const watched = vi.spyOn(writer, 'transfer').mockImplementation(async (request) => {
    if (request.deliveries.some(({ delivery }) => delivery.status === 'skipped')) {
      sentBeforeChunk.push(receiver.requests.length);
      await published();
    }
    return transfer(request);
  });
  onTestFinished(() => watched.mockRestore());
  await api.post(`${endpoint.path}/resume`, { from: 'now' });
  await eventually(() => sentBeforeChunk).toEqual([0]);
  await api.publishNumbers(5);
  published.release();

  await eventually(() => sentBeforeChunk).toEqual([0, 5]);
});
