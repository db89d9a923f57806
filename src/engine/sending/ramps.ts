import { LRUCache } from 'lru-cache';
import { clock } from '../../model/clock.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import { orLate } from '../../model/or-late.ts';
import type { Release } from '../support/fair-limiter.ts';

interface Ramp {
  allowed: number;
  inFlight: number;
  waiting: Set<() => void>;
}

const NOTHING_TO_RELEASE: Release = () => {};

/**
 * Spares a receiver that has just come back. This process allows it one request at a time, and one more for each
 * success, up to the endpoint's `max_in_flight`. Retries count too, as an outage leaves many of them due at once.
 */
export class Ramps {
  readonly #ramps = new LRUCache<string, Ramp>({ max: 20_000 });

  /** Waits for the endpoint to take one more request. Undefined if it does not in time. */
  async enter(endpoint: Endpoint, patienceMs: number): Promise<Release | undefined> {
    const ramp = this.#rampOf(endpoint);
    if (!ramp) return NOTHING_TO_RELEASE;
    const { promise: admitted, admit } = ticket();
    ramp.waiting.add(admit);
    admitWaiting(ramp);
    await orLate(admitted, patienceMs);
    if (ramp.waiting.delete(admit)) return undefined;
    return () => {
      ramp.inFlight--;
      admitWaiting(ramp);
    };
  }

  noteSuccess(endpoint: Endpoint): void {
    const ramp = this.#rampOf(endpoint);
    if (ramp) ramp.allowed = Math.min(endpoint.max_in_flight, ramp.allowed + 1);
  }

  #rampOf({ _id, ordered, rampUntil }: Endpoint): Ramp | undefined {
    if (!rampUntil || ordered === true || rampUntil < clock.date()) return undefined;
    const key = `${_id} ${rampUntil.getTime()}`;
    if (!this.#ramps.has(key)) this.#ramps.set(key, { allowed: 1, inFlight: 0, waiting: new Set() });
    return this.#ramps.get(key);
  }
}

function ticket() {
  let admit = () => {};
  const promise = new Promise<void>((resolve) => {
    admit = resolve;
  });
  return { promise, admit };
}

function admitWaiting(ramp: Ramp): void {
  for (const admit of ramp.waiting) {
    if (ramp.inFlight >= ramp.allowed) return;
    ramp.waiting.delete(admit);
    ramp.inFlight++;
    admit();
  }
}
