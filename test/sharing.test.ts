import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DeliveryWorkflows } from '../src/engine/attempt/delivery-workflows.ts';
import { Batcher } from '../src/engine/support/batcher.ts';
import { FairLimiter } from '../src/engine/support/fair-limiter.ts';
import { ActiveAccounts, ServerLoad } from '../src/engine/support/server-load.ts';
import { numbers } from './support/api.ts';
import { heldAnswer } from './support/receiver.ts';

const SEEDED = { seed: 13, numRuns: 100 };
const ACCOUNTS = [...'abcdefgh'];
const account = fc.constantFrom(...ACCOUNTS);

test('each item gets its own result, in batches within the weight', async () => {
  const items = fc.array(fc.record({ account, weight: fc.integer({ min: 1, max: 30 }), pauses: fc.boolean() }));
  const property = fc.asyncProperty(items, async (given) => {
    const batches = [];
    const batcher = new Batcher({
      run: async (batch) => batches.push(batch) && batch,
      accountOf: (item) => item.account,
      weightOf: (item) => item.weight,
      maxWeight: 20,
    });
    const results = [];
    for (const item of given) {
      results.push(batcher.add(item));
      if (item.pauses) await setImmediate();
    }
    for (const [index, result] of (await Promise.all(results)).entries()) expect(result).toBe(given[index]);
    expect(batches.flat()).toHaveLength(given.length);
    for (const batch of batches.filter(({ length }) => length > 1))
      expect(batch.reduce((sum, { weight }) => sum + weight, 0)).toBeLessThanOrEqual(20);
  });
  await fc.assert(property, SEEDED);
});

test("small requests share a batch, and do not wait for an account's large ones", async () => {
  const slow = heldAnswer();
  const batches = [];
  const batcher = new Batcher({
    async run(items) {
      batches.push(items.join());
      if (items[0] === 'greedy') await slow();
      return items;
    },
    accountOf: (item) => item,
    weightOf: (item) => (item === 'greedy' ? 100 : 1),
    maxWeight: 100,
  });
  const greedy = numbers(3).map(() => batcher.add('greedy'));
  await Promise.all(['a', 'b', 'c'].map((item) => batcher.add(item)));
  expect(batches).toEqual(['greedy', 'a,b,c']);
  slow.release();
  await Promise.all(greedy);
});

test('however greedy the others are, a newcomer gets a slot, and everyone is served in the end', async () => {
  const asks = fc.array(fc.record({ account, slots: fc.integer({ min: 1, max: 2 }) }), { maxLength: 200, size: 'max' });
  const property = fc.asyncProperty(asks, async (given) => {
    const limiter = new FairLimiter(64);
    const holding = [];
    for (const ask of given)
      limiter.acquire(ask.account, ask.slots).then((release) => holding.push({ ...ask, release }));
    const heldBy = (name) => holding.reduce((sum, each) => sum + (each.account === name ? each.slots : 0), 0);
    for (const _ of given) {
      await setImmediate();
      expect(Math.max(...ACCOUNTS.map(heldBy))).toBeLessThanOrEqual(32);
      expect(limiter.hasRoom('newcomer')).toBe(true);
      holding.shift().release();
    }
  });
  await fc.assert(property, { ...SEEDED, numRuns: 30 });
});

test('accounts that wait are served in rotation, and a job that is already waiting is not added again', async () => {
  const limiter = new FairLimiter(1);
  const order = [];
  const run = (name, key) => limiter.runOnce(name, key, async () => order.push(name) && setImmediate());
  await Promise.all([...[...'aaaabbc'].map((name, index) => run(name, String(index))), run('c', '6')]);
  expect(order.join('')).toBe('aabcaba');
});

test('a wait that is given up takes no slot', async () => {
  const limiter = new FairLimiter(1);
  const release = limiter.tryAcquire('a');
  expect(await limiter.acquire('b', 1, AbortSignal.abort())).toBeUndefined();
  release();
  expect(limiter.tryAcquire('b')).toBeDefined();
});

test("an account that rests after a batch of its own holds up no other account's", async () => {
  const ran = [];
  const batcher = new Batcher({
    run: async (items) => ran.push(...items) && items,
    accountOf: (item) => item,
    maxWeight: 1,
    restAfter: ([item]) => (item === 'greedy' ? 200 : 0),
  });
  await batcher.add('greedy');
  await Promise.all([batcher.add('greedy'), batcher.add('modest')]);
  expect(ran).toEqual(['greedy', 'modest', 'greedy']);
});

test('a flood is held back only while its server is busy and another account needs it, and holds up no one', async () => {
  const accounts = new ActiveAccounts();
  const load = new ServerLoad(accounts);
  const limiter = new FairLimiter(16, load.throttle({ fewestSlots: 2, restFactor: 100, floodsAt: 0 }));
  const granted = (name) => numbers(50).flatMap(() => limiter.tryAcquire(name) ?? []);
  const releaseAll = (releases) => releases.map((release) => release()).length;
  accounts.note('greedy');
  await load.timed(Promise.resolve());
  await Promise.all(numbers(30).map(() => load.timed(sleep(250))));
  expect(releaseAll(granted('greedy'))).toBe(8);

  accounts.note('modest');
  for (const n of numbers(20)) expect(releaseAll(granted(`greedy-${n}`))).toBe(2);
  expect(granted('greedy-1')).toEqual([]);
  expect(limiter.tryAcquire('modest')).toBeDefined();
});

test.each([
  [1, 1000],
  [3, 3000],
  [10, 4000],
])('with %i accounts flooding, each rests for %i ms', async (floods, restMs) => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const limiter = new FairLimiter(100, { mostSlots: () => 1, floodsAt: 2, restMs: () => 1000 });
  const releases = numbers(floods).map((n) => limiter.tryAcquire(`greedy-${n}`));
  const admitted = vi.fn();
  for (const n of numbers(floods)) for (const _ of numbers(2)) limiter.acquire(`greedy-${n}`).then(admitted);
  for (const release of releases) release();

  await vi.advanceTimersByTimeAsync(restMs - 1);
  expect(admitted).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  expect(admitted).toHaveBeenCalledTimes(floods);
});

test('a slot that went unused needs no rest', async () => {
  const limiter = new FairLimiter(100, { mostSlots: () => 1, floodsAt: 0, restMs: () => 60_000 });
  await limiter.runOnce('greedy', 'first', async () => 'unused');
  expect(limiter.hasRoom('greedy')).toBe(true);
  await limiter.runOnce('greedy', 'second', async () => {});
  expect(limiter.hasRoom('greedy')).toBe(false);
});

test("beside others, an account's slots start few, double while the server keeps up, and fall back when it does not", async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => vi.useRealTimers());
  const accounts = new ActiveAccounts();
  const load = new ServerLoad(accounts);
  const { mostSlots } = load.throttle({ fewestSlots: 2, restFactor: 1 });
  const call = (ms, counts) =>
    load.timed(
      setImmediate().then(() => vi.advanceTimersByTime(ms)),
      counts,
    );
  accounts.note('modest');
  // A server that is far away is slow, but not busy.
  await call(500);
  expect(mostSlots('greedy')).toBe(2);
  await call(500);
  await call(500);
  expect(mostSlots('greedy')).toBe(4);
  await call(1000, () => false);
  expect(mostSlots('greedy')).toBe(8);
  await call(1000);
  expect(mostSlots('greedy')).toBe(2);
});

test("one endpoint's backlog counts as a flood of workflow starts", async () => {
  const accounts = new ActiveAccounts();
  const load = new ServerLoad(accounts);
  const { startSlots } = new DeliveryWorkflows({ loads: { mongo: load, temporal: load } });
  accounts.note('modest');
  await load.timed(Promise.resolve());
  await Promise.all(numbers(30).map(() => load.timed(sleep(250))));

  const releases = numbers(2).map(() => startSlots.tryAcquire('greedy'));
  startSlots.acquire('greedy');
  for (const release of releases) release();
  expect(startSlots.waitingCount('greedy')).toBe(1);
});
