import type { Endpoint, OpenDeliveries } from '../../model/endpoint.ts';
import type { Store } from '../../store/store.ts';

/** Retries mostly wait. Counting more of them as in flight would leave no room for new events. */
const MOST_RETRIES_COUNTED = 128;

/** A drain's picture of its endpoint's unfinished deliveries. It is read again only when the endpoint says so. */
export class Occupancy implements OpenDeliveries {
  later = 0;
  /** Sent straight from the drain, and not stored yet. */
  unstored = 0;
  /** Stored deliveries on their first attempt. */
  #first = new Set<string>();
  /** What this process changed while a read was under way: true for added. */
  readonly #sinceRead = new Map<string, boolean>();
  #reading = false;
  #wakes = -1;

  constructor(private readonly store: Store) {}

  get first(): number {
    return this.#first.size + this.unstored;
  }

  get mayBeInFlight(): number {
    return this.first + Math.min(this.later, MOST_RETRIES_COUNTED);
  }

  isCurrentFor(endpoint: Endpoint): boolean {
    return endpoint.wakes <= this.#wakes;
  }

  async read(endpoint: Endpoint): Promise<void> {
    this.#reading = true;
    const { first, later } = await this.store.deliveries.occupancy(endpoint);
    this.#first = new Set(first);
    for (const [id, added] of this.#sinceRead) this.#first[added ? 'add' : 'delete'](id);
    this.#sinceRead.clear();
    this.#reading = false;
    this.#wakes = endpoint.wakes;
    this.later = later;
  }

  add(id: string): void {
    this.#first.add(id);
    if (this.#reading) this.#sinceRead.set(id, true);
  }

  remove(id: string): void {
    this.#first.delete(id);
    if (this.#reading) this.#sinceRead.set(id, false);
  }
}
