import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { eventually } from './support/eventually.ts';
import { heldAnswer, startReceiver } from './support/receiver.ts';
import { useService } from './support/service.ts';

const service = useService();

async function slowFastPathAttempts(count, fields) {
  const api = await service.admin.newAccount();
  const answer = heldAnswer();
  const receiver = await startReceiver(answer);
  const endpoint = await api.endpoint(receiver, { workflow_per: 'failure', ...fields });
  await api.publishNumbers(count);
  const log = await api.logBecomes(endpoint, Array(count).fill('pending'));
  const left = { _id: endpoint.id, held: false, stalled: true };
  await eventually(() => service.db.collection('endpoints').countDocuments(left)).toBe(1);
  return { api, answer, receiver, endpoint, log };
}

test('an outcome that waits for storage until its claim is over is not sent again', async () => {
  const { api, answer, receiver, endpoint, log } = await slowFastPathAttempts(1, { timeout_seconds: 60 });
  const session = service.db.client.startSession();
  onTestFinished(() => session.endSession());
  async function lockEndpoint() {
    if (session.inTransaction()) await session.abortTransaction();
    session.startTransaction();
    return service.db.collection('endpoints').updateOne({ _id: endpoint.id }, { $inc: { cuts: 1 } }, { session });
  }
  await eventually(lockEndpoint).toMatchObject({ modifiedCount: 1 });
  answer.release(200);

  const now = new Date();
  await service.db
    .collection('deliveries')
    .updateOne({ _id: log[0].id }, { $set: { 'claim.until': now, checkAt: now } });
  const workflow = service.temporal.workflow.getHandle(log[0].id);
  const activitiesOf = ({ raw }) => raw.pendingActivities.filter(({ lastStartedTime }) => lastStartedTime).length;
  await eventually(() => workflow.describe().then(activitiesOf)).toBe(1);
  await sleep(1000);
  await session.abortTransaction();

  await api.logBecomes(endpoint, ['sent']);
  await workflow.result();
  expect(receiver.data()).toEqual([1]);
});

test('outcomes that come all at once leave connections for other work', async () => {
  const { api, answer, endpoint } = await slowFastPathAttempts(40, {
    ordered: false,
    max_in_flight: 40,
    timeout_seconds: 60,
  });
  const { store } = service.engine;
  const { transaction } = store;
  let open = 0;
  let mostOpen = 0;
  vi.spyOn(store, 'transaction').mockImplementation((work) => {
    mostOpen = Math.max(mostOpen, ++open);
    return transaction(work).finally(() => open--);
  });
  answer.release(200);

  await api.logBecomes(endpoint, Array(40).fill('sent'));
  expect(mostOpen).toBeGreaterThan(1);
  expect(mostOpen).toBeLessThanOrEqual(store.events.table.rows.client.options.maxPoolSize / 2);
});

test('stored attempts that are still open count towards the 256 that a crash can repeat', async () => {
  const api = await service.admin.newAccount();
  const slow = heldAnswer();
  const receiver = await startReceiver(({ json }) => (json.data <= 3 ? slow() : 200));
  const endpoint = await api.endpoint(receiver, { workflow_per: 'failure', ordered: false, timeout_seconds: 60 });
  await api.publishNumbers(3);
  await api.logBecomes(endpoint, Array(3).fill('pending'));
  const { scribe } = service.engine;
  const write = scribe.write.bind(scribe);
  const storage = heldAnswer();
  vi.spyOn(scribe, 'write').mockImplementation((transfer) => storage().then(() => write(transfer)));

  await api.publishNumbers(300, 4);
  await receiver.gets(200);
  await sleep(2000);
  const unlogged = receiver.requests.length;
  storage.release();
  slow.release(200);
  await api.logBecomes(endpoint, Array(303).fill('sent'));
  expect(unlogged).toBeLessThanOrEqual(256);
});
