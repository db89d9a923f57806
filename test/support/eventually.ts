import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';

const MOST_REST_MS = 1500;

/**
 * Like `expect.poll`, which does not work from helpers in concurrent tests: `await eventually(read).toEqual(x)`.
 * Without an `interval` it rests in proportion to what a read costs, so that polling does not slow what it waits for.
 */
export function eventually(read, { timeout = 90_000, interval } = {}) {
  const matcher = (name) => async (expected) => {
    for (const startedAt = Date.now(); ; ) {
      const readAt = Date.now();
      try {
        return expect(await read())[name](expected);
      } catch (error) {
        if (Date.now() - startedAt > timeout) throw error;
      }
      await sleep(interval ?? Math.min(MOST_REST_MS, 100 + 2 * (Date.now() - readAt) + (readAt - startedAt) / 8));
    }
  };
  return new Proxy({}, { get: (_, name) => matcher(name) });
}
