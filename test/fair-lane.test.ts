import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { FairLane } from '../src/engine/support/fair-lane.ts';

/** Queues one job for each letter, whose owner it is. Gives the order in which they ran, and how many ran at once. */
async function runAll(owners, limits) {
  const lane = new FairLane(limits);
  const widths = [];
  let order = '';
  let running = 0;
  async function job(owner) {
    order += owner;
    widths.push(++running);
    await setImmediate();
    running--;
    return true;
  }
  await Promise.all([...owners].map((owner) => lane.run(owner, () => job(owner))));
  return { order, widths };
}

test("one owner's many jobs do not hold up another's", async () => {
  const { order } = await runAll('aaaaaabbc', { fewest: 1, first: 1, most: 1, slowMs: Infinity });
  expect(order).toBe('aabcabaaa');
});

test('more run at once while jobs are prompt, and fewer while they are slow', async () => {
  const limits = { fewest: 2, first: 4, most: 6 };
  const prompt = await runAll('a'.repeat(40), { ...limits, slowMs: Infinity });
  const slow = await runAll('a'.repeat(40), { ...limits, slowMs: -1 });
  expect(Math.max(...prompt.widths)).toBe(6);
  expect(Math.max(...slow.widths.slice(10))).toBe(2);
});
