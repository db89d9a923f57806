import { clock } from '../model/clock.ts';
import { randomHex } from '../model/ids.ts';
import { LEASE_MS } from '../store/leases.ts';
import type { Store } from '../store/store.ts';
import { oneAtATime } from './support/batcher.ts';

export const HEARTBEAT_MS = LEASE_MS / 4;
/** A worker stops trusting its claims this long before others may take them. */
const MARGIN_MS = 1000;

/** Shows other workers that this one is alive, which keeps its leases and claims from being taken. */
export class Heartbeat {
  readonly workerId = randomHex(12);
  #aliveSince = 0;
  #aliveUntil = 0;

  readonly beat = oneAtATime(async () => {
    const sentAt = performance.now();
    await this.store.workers.keepAlive(this.workerId, clock.date(LEASE_MS));
    if (!this.isAlive) this.#aliveSince = performance.now();
    this.#aliveUntil = sentAt + LEASE_MS - MARGIN_MS;
  });

  constructor(private readonly store: Store) {}

  get isAlive(): boolean {
    return performance.now() < this.#aliveUntil;
  }

  /** Whether no other worker can have taken this one for dead since `time`, a reading of `performance.now()`. */
  isUnbrokenSince(time: number): boolean {
    return this.isAlive && this.#aliveSince <= time;
  }
}
