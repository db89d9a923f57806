/** Who may take an endpoint whose mark has come due. No worker runs, so each test makes the calls that workers would. */
import { expect, test } from 'vitest';
import { useService } from './support/service.ts';

const service = useService({}, { only: 'api' });
const LONG_AGO = new Date(1);

async function endpointLeft(update) {
  const api = await service.admin.newAccount();
  const { id } = await api.endpoint({ url: 'http://127.0.0.1/never-called' });
  await service.db.collection('endpoints').updateOne({ _id: id }, update);
  return id;
}

const takes = async (taker, id) => (await service.engine.store.leases.take([id], taker, 'alive')).length === 1;
const postpone = (id) => service.engine.store.leases.acrossAccounts.postpone([id], 60_000);

test.each([
  ['lease', { held: true, holder: 'dead' }],
  ['reservation', { reservedUntil: LONG_AGO }],
])('neither a hint nor a pass over the queues puts off the takeover of a %s that has run out', async (_, left) => {
  const id = await endpointLeft({ $set: { ...left, dueAt: LONG_AGO } });
  await postpone(id);
  expect(await takes('worker', id)).toBe(false);
  expect(await takes('sweep', id)).toBe(true);
});

test('any other mark is put off while its endpoint waits for a drain', async () => {
  const id = await endpointLeft({ $set: { dueAt: LONG_AGO } });
  await postpone(id);
  expect(await takes('sweep', id)).toBe(false);
  expect(await takes('worker', id)).toBe(true);
});

test('a reservation that has lost its mark, which the sweep would never find, keeps nobody out', async () => {
  const id = await endpointLeft({ $set: { reservedUntil: LONG_AGO }, $unset: { dueAt: true } });
  expect(await takes('worker', id)).toBe(true);
});
