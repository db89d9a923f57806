import { setTimeout as sleep } from 'node:timers/promises';
import { clock } from '../model/clock.ts';
import type { Store } from '../store/store.ts';
import { oneAtATime } from './support/batcher.ts';

const FRESH_MS = 200;
const FRESH_WHEN_SLOW_MS = 2000;
const SLOW_SPELL_MS = 20_000;
/** Covers the last reads of a spell, and clocks that differ. */
const SPELL_MARGIN_MS = 10_000;
/** Timers may fire a little early. */
const SLACK_MS = 5;

/**
 * How long a read, or a piece of news, shows a process to be up to date, from when it was sent. Changes reply that long after their commit, so that
 * "from the reply on" holds in every process without a read for each request or attempt.
 */
export class Freshness {
  #slowSince = 0;
  #slowUntil = 0;

  /** Call when reads are stale on arrival, so that nothing could be sent. For a while they then stay good longer. */
  readonly declareSlow = oneAtATime(async () => {
    const until = performance.now() + SLOW_SPELL_MS;
    if (performance.now() < this.#slowUntil) return;
    await this.store.installations.noteSlow(clock.date(SLOW_SPELL_MS + SPELL_MARGIN_MS));
    this.#slowSince = performance.now();
    this.#slowUntil = until;
  });

  constructor(private readonly store: Store) {}

  /** Both are readings of `performance.now()`. */
  staleAt(sentAt: number): number {
    return sentAt + (sentAt >= this.#slowSince && sentAt < this.#slowUntil ? FRESH_WHEN_SLOW_MS : FRESH_MS);
  }

  /** Outlasts every read that was sent before this call. */
  async settle(): Promise<void> {
    const start = performance.now();
    const isSlow = await this.store.installations.isSlow().catch(() => true);
    await sleep(Math.max(0, start + (isSlow ? FRESH_WHEN_SLOW_MS : FRESH_MS) + SLACK_MS - performance.now()));
  }
}
