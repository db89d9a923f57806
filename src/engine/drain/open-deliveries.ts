import type { Delivery } from '../../model/delivery.ts';
import { isOpen } from '../../model/delivery.ts';
import type { EndpointRef, OpenCounts } from '../../model/endpoint.ts';
import type { OpenDelivery } from '../../store/open-deliveries.ts';
import type { SharedReads } from '../shared-reads.ts';

/** Retries mostly wait. Counting more of them as in flight would leave no room for new events. */
const MOST_RETRIES_COUNTED = 128;
/** The hint that a delivery was sent may be lost, so no picture is trusted for longer. */
const GOOD_FOR_MS = 2000;

/**
 * A drain's picture of its endpoint's unfinished deliveries. Only the drain adds any, so an outdated picture errs on the
 * safe side, and is read again only when it would stop the drain.
 */
export class OpenDeliveries implements OpenCounts {
  /** On their way to the log. */
  readonly unstored = new Set<string>();
  isOutdated = true;
  readonly #first = new Map<string, OpenDelivery>();
  readonly #later = new Map<string, OpenDelivery>();
  /** Set during a read: the deliveries whose state the drain has learned more lately than that read may show. */
  #newerThanRead: Set<string> | undefined;
  #readAt: number | undefined;

  constructor(
    private readonly reads: SharedReads,
    private readonly endpoint: EndpointRef,
  ) {}

  get isKnown(): boolean {
    return this.#readAt !== undefined;
  }

  get first(): number {
    return this.#first.size + this.unstored.size;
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

  async refresh(): Promise<void> {
    const now = performance.now();
    const isDoubtful = this.isOutdated || now - Number(this.#readAt) > GOOD_FOR_MS;
    this.isOutdated = false;
    if (this.isKnown && !(isDoubtful && this.#first.size + this.later > 0)) return;

    const known = new Set([...this.#first.keys(), ...this.#later.keys()]);
    const newer = new Set<string>();
    this.#newerThanRead = newer;
    const rows = await this.reads.openDeliveries(this.endpoint);
    this.#newerThanRead = undefined;
    for (const id of known) if (!newer.has(id)) this.remove(id);
    // An unknown row is one that is being stored just now, and still counts as unstored.
    for (const row of rows) if (!newer.has(row._id) && (known.has(row._id) || !this.isKnown)) this.#put(row);
    this.#readAt = now;
  }

  add(delivery: Delivery): void {
    const { _id, endpoint, tries, nextAttemptAt } = delivery;
    this.unstored.delete(_id);
    if (isOpen(delivery)) this.#put({ _id, endpoint, tries, nextAttemptAt });
    this.#newerThanRead?.add(_id);
  }

  remove(id: string): void {
    this.#first.delete(id);
    this.#later.delete(id);
    this.#newerThanRead?.add(id);
  }

  #put(delivery: OpenDelivery): void {
    (delivery.tries === 0 ? this.#first : this.#later).set(delivery._id, delivery);
  }
}
