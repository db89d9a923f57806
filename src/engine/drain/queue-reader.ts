import { labelOf } from '../../model/alert.ts';
import { clock } from '../../model/clock.ts';
import { ended, newDelivery } from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import { type Event, isLive, type LiveEvent } from '../../model/event.ts';
import { keyBy, sumOf } from '../../model/lists.ts';
import { deliveryIdOf, type Queued } from '../../model/queue.ts';
import type { Store } from '../../store/store.ts';
import { SLOT_BYTES } from '../attempt/poster.ts';
import type { NewDelivery } from '../log/requests.ts';
import { type Entries, EntriesInOrder, type EntryDependencies } from './entries.ts';
import { EntriesByKey, type KeyStates } from './entries-by-key.ts';

/** A new delivery, with the events that its first attempt sends. */
export interface PreparedDelivery extends NewDelivery {
  events: LiveEvent[];
}

const PAGE_EVENTS = 200;

export const slotsFor = (queued: Queued[]) => Math.ceil(queued.reduce((sum, { size }) => sum + size, 0) / SLOT_BYTES);

/** Makes deliveries of one endpoint's queue, and reads their events ahead. Good for one revision. */
export class QueueReader {
  readonly entries: Entries;
  /** The same, where order is kept per key, or was when entries were parked. */
  readonly byKey: EntriesByKey | undefined;
  #events = new Map<number, Event>();

  constructor(
    private readonly parts: EntryDependencies & { store: Store },
    readonly endpoint: Endpoint,
    keys: KeyStates,
  ) {
    if (endpoint.ordered === 'key' || typeof endpoint.parkedThrough === 'number')
      this.byKey = new EntriesByKey(parts, endpoint, keys);
    this.entries = this.byKey ?? new EntriesInOrder(parts, endpoint);
  }

  /** Makes a delivery of the entries that `entries.peek` has just given. */
  async take(queued: Queued[]): Promise<PreparedDelivery> {
    if (queued.some(({ seq }) => !this.#events.has(seq))) await this.#readEvents(queued);
    this.entries.take(queued);
    // A replay can queue an event twice, or behind newer ones. A retry reads each once, oldest first, so this must too.
    const seqs = [...new Set(queued.map(({ seq }) => seq))].sort((one, other) => one - other);
    const stored = seqs.flatMap((seq) => this.#events.get(seq) ?? []);
    for (const seq of seqs) this.#events.delete(seq);
    return this.#deliveryOf(queued, stored);
  }

  async #deliveryOf(queued: Queued[], stored: Event[]): Promise<PreparedDelivery> {
    const { endpoint } = this;
    const last = queued.at(-1) as Queued;
    const { segment, position } = last;
    const events = stored.filter(isLive);
    const alert = segment.alert ? await this.parts.store.alerts.find(endpoint.account, segment.alert) : undefined;
    const contents = {
      id: deliveryIdOf(last),
      position,
      events: events.length > 0 ? events : stored,
      alert: alert ? labelOf(alert) : undefined,
      isReplay: segment.isReplay,
    };
    const delivery = newDelivery(endpoint, contents, clock.date());
    const slots = slotsFor(queued);
    if (slots > 1) delivery.slots = slots;
    const removed = segment.alert && (!alert || (endpoint.kind === 'address' && alert.endpoint !== endpoint._id));
    if (removed || events.length === 0)
      Object.assign(delivery, ended(removed ? 'alert_removed' : 'event_erased', clock.date()));
    return { endpoint, queued, delivery, events };
  }

  /** Keeps only the events of these entries and of the next few, so that those of parked entries do not pile up. */
  async #readEvents(queued: Queued[]): Promise<void> {
    const { reads, share } = this.parts;
    const wanted = new Map(queued.map(({ seq, size }) => [seq, size]));
    let bytes = sumOf(queued, ({ size }) => size);
    for (const { seq, size } of this.entries.upcoming()) {
      if (wanted.has(seq)) continue;
      if (wanted.size >= PAGE_EVENTS || bytes + size > share.eventBytes) break;
      wanted.set(seq, size);
      bytes += size;
    }
    const kept = [...this.#events.values()].filter(({ seq }) => wanted.delete(seq));
    const read = await reads.events({ account: this.endpoint.account, seqs: [...wanted.keys()], bytes });
    this.#events = keyBy([...kept, ...read], ({ seq }) => seq);
  }
}
