import { LRUCache } from 'lru-cache';
import type { Sleeper } from '../store/leases.ts';
import type { Engine } from './engine.ts';
import { FairLane } from './support/fair-lane.ts';
import { Rounds } from './support/rounds.ts';

/** A wake lasts as long as its brief drain. Slow receivers should overlap, and a slow Temporal must not be swamped. */
const WAKES_AT_ONCE = { fewest: 2, first: 8, most: 40, slowMs: 1800 };
/** After a longer wait, another process's sweep may well have woken the endpoint. */
const LOOK_AGAIN_AFTER_MS = 2000;

/** Tells endpoints that they have work. A wake is only a hint: the sweep makes up for any that is lost. */
export class Waker {
  #wanted = new Set<string>();
  /** Wakes that wait their turn, each with the latest term in which it was asked for. */
  readonly #unsent = new Map<string, number>();
  /** The term in which each endpoint was last signalled. Until the term moves on, a drain is still to come. */
  readonly #signalled = new LRUCache<string, number>({ max: 10_000, ttl: 20_000 });
  readonly #rounds = new Rounds(() => this.#signalWanted());
  readonly #lane = new FairLane(WAKES_AT_ONCE);

  constructor(private readonly engine: Engine) {}

  /** Call after the commit that made the work. A drain that is leaving looks once more after it lets go. */
  wake(endpointId: string): void {
    const drain = this.engine.drains.of(endpointId);
    if (drain) {
      drain.nudge();
    } else {
      if (this.#wanted.size === 0) this.engine.background.run('waking', this.#rounds.join());
      this.#wanted.add(endpointId);
    }
  }

  /** Signals the endpoint's workflow, unless a signal from this process is still on its way to a drain. */
  signal(endpoint: Sleeper): void {
    const { _id, account, term } = endpoint;
    if (this.#signalled.get(_id) === term) return;
    const earlierTerm = this.#unsent.get(_id);
    this.#unsent.set(_id, Math.max(term, earlierTerm ?? term));
    if (earlierTerm !== undefined) return;
    const askedAt = performance.now();
    this.engine.background.run(
      'waking',
      this.#lane.run(account, () => this.#send(endpoint, askedAt)),
    );
  }

  async #send(endpoint: Sleeper, askedAt: number): Promise<boolean> {
    const { scheduler, recent } = this.engine;
    const { _id } = endpoint;
    const term = this.#unsent.get(_id) ?? endpoint.term;
    this.#unsent.delete(_id);
    // A drain that began after the wake was asked for has seen its work.
    if (performance.now() - askedAt > LOOK_AGAIN_AFTER_MS && Number((await recent.endpoints.get(_id))?.term) > term)
      return false;
    this.#signalled.set(_id, term);
    await scheduler.wakeEndpoint(endpoint).catch((error) => {
      this.#signalled.delete(_id);
      throw error;
    });
    return true;
  }

  async #signalWanted(): Promise<void> {
    const ids = [...this.#wanted];
    this.#wanted = new Set();
    for (const endpoint of await this.engine.store.leases.acrossAccounts.asleep(ids)) this.signal(endpoint);
  }
}
