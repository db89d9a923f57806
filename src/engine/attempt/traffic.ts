import { LRUCache } from 'lru-cache';
import type { Delivery } from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import type { LiveEvent } from '../../model/event.ts';
import { FairLane } from '../support/fair-lane.ts';
import type { Progress } from './progress.ts';

const FAST_MS = 1000;
/** A quick attempt holds one of the worker's workflow-task slots, so most of those stay free. */
const MAX_QUICK = 48;
const MAX_DIRECT = 1024;
/** Hundreds of attempts can end at once, when a shared host comes back. Other work must not queue behind them all. */
const RECORDED_AT_ONCE = { fewest: 4, first: 4, most: 8, slowMs: 200 };

/** A new delivery, with all that its first attempt would otherwise read. */
export interface Prepared {
  /** As it was when the events were read. */
  endpoint: Endpoint;
  delivery: Delivery;
  events: LiveEvent[];
}

/** What this process has in flight. */
export class Traffic {
  readonly recording = new FairLane(RECORDED_AT_ONCE);
  /** Attempts that no workflow runs. */
  direct = 0;
  /** Whether Temporal handed the last workflow that this process started straight back to it. */
  startsRunHere = true;
  readonly #attempts = new Map<string, Promise<Progress>>();
  readonly #fastEndpoints = new LRUCache<string, boolean>({ max: 20_000 });
  /** These expire, since another worker may end up running the attempt. */
  readonly #quick = new LRUCache<string, Prepared>({ max: MAX_QUICK, ttl: 30_000, ttlAutopurge: true });

  get isIdle(): boolean {
    return this.#attempts.size + this.direct === 0;
  }

  get hasRoomForDirect(): boolean {
    return this.direct < MAX_DIRECT;
  }

  noteDuration(endpointId: string, durationMs: number): void {
    this.#fastEndpoints.set(endpointId, durationMs < FAST_MS);
  }

  /** Whether this first attempt may run inside its workflow task, which spares Temporal three writes. */
  reserveQuick(prepared: Prepared): boolean {
    if (!this.#fastEndpoints.get(prepared.endpoint._id) || this.#quick.size >= MAX_QUICK) return false;
    this.#quick.set(prepared.delivery._id, prepared);
    return true;
  }

  quick(deliveryId: string): Prepared | undefined {
    return this.#quick.get(deliveryId);
  }

  /** Tells whether it was still waiting for its attempt. */
  forgetQuick(deliveryId: string): boolean {
    return !this.#attempts.has(deliveryId) && this.#quick.delete(deliveryId);
  }

  underWay(deliveryId: string): Promise<Progress> | undefined {
    return this.#attempts.get(deliveryId);
  }

  /** Until its outcome is recorded, an activity for the same delivery joins this attempt and sends nothing. */
  track(deliveryId: string, attempt: Promise<Progress>): Promise<Progress> {
    const tracked = attempt.finally(() => {
      this.#attempts.delete(deliveryId);
      this.#quick.delete(deliveryId);
    });
    this.#attempts.set(deliveryId, tracked);
    return tracked;
  }
}
