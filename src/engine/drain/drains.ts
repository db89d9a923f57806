import { addAbortListener } from 'node:events';
import { LRUCache } from 'lru-cache';
import type { Engine } from '../engine.ts';
import { FRESH_MS } from '../freshness.ts';
import { type Drain, LINGER_MS } from './drain.ts';

export const MAX_DRAINS = 1000;
/** Each one holds one of the worker's workflow-task slots. */
const MAX_BRIEF = 40;
const LONGEST_TURN_MS = 10 * 60_000;
const CROWDED_TURN_MS = 3000;
const MIB = 1024 * 1024;
const READ_AHEAD_BYTES = 64 * MIB;
const READ_AHEAD_RUNS = 2048;
/** Each one costs Temporal a heartbeat every few seconds. */
const MAX_LINGERING = 32;
const RENEW_EVERY_MS = 5000;
/** Whoever asks a drain to leave takes its lease by force after a few seconds without a renewal. */
const RENEW_WHEN_LEAVING_MS = 1000;
/** Queues are watched closely only where other processes have been seen to publish. */
const LOOSE_WATCH_MS = 500;
const CLOSE_WATCH_MS = 50;
const CLOSE_WATCH_LASTS_MS = 60_000;

/** The drains that run in this process. They share its memory and one look at MongoDB. */
export class Drains {
  readonly #running = new Map<string, Drain>();
  readonly #sentBriefly = new LRUCache<string, true>({ max: 10_000, ttl: LINGER_MS });
  #watchedQueuesAt = 0;
  #watchCloselyUntil = 0;

  constructor(private readonly engine: Engine) {}

  get size(): number {
    return this.#running.size;
  }

  get bytesEach(): number {
    return Math.min(4 * MIB, READ_AHEAD_BYTES / this.size);
  }

  get runsEach(): number {
    return Math.min(64, Math.ceil(READ_AHEAD_RUNS / Math.max(1, this.size)));
  }

  get turnMs(): number {
    return this.size > 0.8 * MAX_DRAINS ? CROWDED_TURN_MS : LONGEST_TURN_MS;
  }

  get hasRoomForBrief(): boolean {
    return this.#idsOf((drain) => drain.brief).length < MAX_BRIEF;
  }

  get hasRoomToLinger(): boolean {
    return this.size <= MAX_LINGERING || this.#idsOf((drain) => drain.lingering).length < MAX_LINGERING;
  }

  of(endpointId: string): Drain | undefined {
    return this.#running.get(endpointId);
  }

  /** Tells whether the endpoint is busy enough for a full turn, which stays for its next events. */
  noteBriefSending(endpointId: string): boolean {
    const isBusy = this.#sentBriefly.has(endpointId);
    this.#sentBriefly.set(endpointId, true);
    return isBusy && this.hasRoomToLinger;
  }

  async run(drain: Drain, stops: AbortSignal[]): Promise<void> {
    const id = drain.endpoint._id;
    if (stops.some(({ aborted }) => aborted)) return;
    const listeners = stops.map((signal) => addAbortListener(signal, () => drain.stop()));
    this.#running.set(id, drain);
    try {
      await drain.run();
    } finally {
      for (const listener of listeners) listener[Symbol.dispose]();
      if (this.of(id) === drain) this.#running.delete(id);
    }
  }

  start(): void {
    const { background } = this.engine;
    background.every(FRESH_MS / 2, 'watching endpoints', () => this.#watchEndpoints());
    background.every(CLOSE_WATCH_MS, 'watching queues', () => this.#watchQueues());
    background.every(RENEW_EVERY_MS, 'renewing leases', () => this.#renew(() => true));
    background.every(RENEW_WHEN_LEAVING_MS, 'renewing leases', () => this.#renew((drain) => drain.wasAskedToLeave));
  }

  #idsOf(test: (drain: Drain) => boolean): string[] {
    return [...this.#running].filter(([, drain]) => test(drain)).map(([id]) => id);
  }

  async #renew(test: (drain: Drain) => boolean): Promise<void> {
    const ids = this.#idsOf(test);
    if (ids.length > 0) await this.engine.store.leases.acrossAccounts.renew(ids);
  }

  /** Other processes send no signal to an endpoint that is held, so its drain learns of their work by looking. */
  async #watchEndpoints(): Promise<void> {
    const { endpoints } = this.engine.recent;
    await Promise.all([...this.#running].map(async ([id, drain]) => drain.compare(await endpoints.get(id))));
  }

  async #watchQueues(): Promise<void> {
    const now = performance.now();
    const lingering = this.#idsOf((drain) => drain.lingering);
    if (lingering.length === 0 || (now > this.#watchCloselyUntil && now < this.#watchedQueuesAt + LOOSE_WATCH_MS))
      return;
    this.#watchedQueuesAt = now;
    for (const [id, head] of await this.engine.store.queue.acrossAccounts.lastHeads(lingering)) {
      if (this.of(id)?.nudge(head)) this.#watchCloselyUntil = now + CLOSE_WATCH_LASTS_MS;
    }
  }
}
