import { clock } from '../../model/clock.ts';
import { type Delivery, isOpen } from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import { queueKeyOf } from '../../model/queue.ts';
import type { OpenCounts } from '../../model/room.ts';
import type { OpenDelivery } from '../../store/open-deliveries.ts';
import type { SharedReads } from '../shared-reads.ts';
import type { KeyStates } from './entries-by-key.ts';

/** Retries mostly wait. Counting more of them as in flight would leave no room for new events. */
const MOST_RETRIES_COUNTED = 128;
/** The hint that a delivery was sent may be lost, so no picture is trusted for longer. */
const GOOD_FOR_MS = 2000;
/** A receiver counts as accepting some for this long after a success. */
const ACCEPTING_MS = 5 * 60_000;
/** One that accepts none still gets a first attempt this often, as that is the only way to find out. */
export const TRIAL_EVERY_MS = 10_000;

/**
 * A drain's picture of its endpoint's unfinished deliveries. Only the drain adds any, so an outdated picture errs on the
 * safe side, and is read again only when it would stop the drain.
 */
export class OpenDeliveries implements OpenCounts, KeyStates {
  isOutdated = true;
  /** On their way to the log. */
  readonly #unstored = new Map<string, Pick<Delivery, '_id' | 'orderingKey'>>();
  readonly #first = new Map<string, OpenDelivery>();
  readonly #later = new Map<string, OpenDelivery>();
  /** With order per key: the one unfinished delivery of each busy key. */
  readonly #idsByKey = new Map<string, string>();
  /** Set during a read: the deliveries whose state the drain has learned more lately than that read may show. */
  #newerThanRead: Set<string> | undefined;
  #readAt: number | undefined;
  #acceptedAt = 0;
  #startedAt: number | undefined;

  constructor(
    private readonly reads: SharedReads,
    /** Gives the endpoint as the drain last saw it. */
    private readonly endpoint: () => Endpoint,
  ) {}

  get isKnown(): boolean {
    return this.#readAt !== undefined;
  }

  get unstored(): number {
    return this.#unstored.size;
  }

  get first(): number {
    return this.#first.size + this.unstored;
  }

  get later(): number {
    return this.#later.size;
  }

  get mayBeInFlight(): number {
    return this.first + Math.min(this.later, MOST_RETRIES_COUNTED);
  }

  get retrying(): Iterable<OpenDelivery> {
    return this.#later.values();
  }

  get isWorthTrying(): boolean {
    const now = clock.now();
    return now - this.#acceptedAt < ACCEPTING_MS || now - (this.#startedAt ?? now) > TRIAL_EVERY_MS;
  }

  isBusy(key: string): boolean {
    return this.endpoint().ordered !== false && this.#idsByKey.has(key);
  }

  isBlocked(key: string): boolean {
    return this.isBusy(key) && this.#later.has(this.#idsByKey.get(key) as string);
  }

  async refresh(): Promise<void> {
    const now = performance.now();
    const isDoubtful = this.isOutdated || now - Number(this.#readAt) > GOOD_FOR_MS;
    this.isOutdated = false;
    if (this.isKnown && !(isDoubtful && this.#first.size + this.later > 0)) return;

    const known = new Set([...this.#first.keys(), ...this.#later.keys()]);
    const newer = new Set<string>();
    this.#newerThanRead = newer;
    const rows = await this.reads.openDeliveries(this.endpoint());
    this.#newerThanRead = undefined;
    for (const id of known) if (!newer.has(id)) this.remove(id);
    // An unknown row is one that is being stored just now, and still counts as unstored.
    for (const row of rows) if (!newer.has(row._id) && (known.has(row._id) || !this.isKnown)) this.#put(row);
    this.#readAt = now;
  }

  /** Reads from the log what `isWorthTrying` goes by. */
  async readLatest(): Promise<void> {
    const { acceptedAt, failedFirstAt } = await this.reads.latestOutcomes(this.endpoint());
    this.#acceptedAt = acceptedAt;
    this.#startedAt = Math.max(this.#startedAt ?? 0, failedFirstAt);
  }

  begin(delivery: Delivery): void {
    this.#unstored.set(delivery._id, delivery);
    this.#holdKey(delivery);
    this.#startedAt = clock.now();
  }

  /** Ends what `begin` began, unless the delivery has been stored as unfinished. */
  end(id: string): void {
    this.#freeKey(this.#unstored.get(id));
    this.#unstored.delete(id);
  }

  add(delivery: Delivery): void {
    const { _id, endpoint, tries, nextAttemptAt, orderingKey } = delivery;
    this.end(_id);
    if (isOpen(delivery)) this.#put({ _id, endpoint, tries, nextAttemptAt, orderingKey });
    this.#newerThanRead?.add(_id);
  }

  remove(id: string): void {
    this.#freeKey(this.#first.get(id) ?? this.#later.get(id));
    this.#first.delete(id);
    this.#later.delete(id);
    this.#newerThanRead?.add(id);
  }

  #put(delivery: OpenDelivery): void {
    (delivery.tries === 0 ? this.#first : this.#later).set(delivery._id, delivery);
    this.#holdKey(delivery);
  }

  /** Also with plain order, which can become order per key while the drain runs. */
  #holdKey({ _id, orderingKey }: Pick<Delivery, '_id' | 'orderingKey'>): void {
    if (this.endpoint().ordered !== false) this.#idsByKey.set(queueKeyOf(orderingKey), _id);
  }

  #freeKey(delivery: Pick<Delivery, 'orderingKey'> | undefined): void {
    if (delivery && this.#idsByKey.size > 0) this.#idsByKey.delete(queueKeyOf(delivery.orderingKey));
  }
}
