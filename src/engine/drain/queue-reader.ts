import { labelOf } from '../../model/alert.ts';
import { ended, newDelivery } from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import { type Event, isLive, type LiveEvent } from '../../model/event.ts';
import { deliveryIdAt } from '../../model/ids.ts';
import { deliveryLength, type Queued, type QueueSegment } from '../../model/queue.ts';
import type { Store } from '../../store/store.ts';
import { SLOT_BYTES } from '../attempt/poster.ts';
import type { NewDelivery } from '../log/requests.ts';
import type { SharedReads } from '../shared-reads.ts';

/** A new delivery, with the events that its first attempt sends. */
export interface PreparedDelivery extends NewDelivery {
  events: LiveEvent[];
}

/** A drain's part of what the process may hold in memory. It shrinks as more drains run. */
export interface MemoryShare {
  readonly eventBytes: number;
  readonly segments: number;
  readonly unlogged: number;
}

const PAGE_EVENTS = 200;

export const slotsFor = (queued: Queued[]) => Math.ceil(queued.reduce((sum, { size }) => sum + size, 0) / SLOT_BYTES);

/** Reads one endpoint's queue ahead of its drain, and makes deliveries of its head. Good for one revision. */
export class QueueReader {
  readonly #events = new Map<number, Event>();
  #queued: Queued[] = [];
  /** The last position read. */
  #cursor: number;
  #mayHaveMore = true;
  #isLong = false;

  constructor(
    private readonly parts: { store: Store; reads: SharedReads; share: MemoryShare },
    readonly endpoint: Endpoint,
  ) {
    this.#cursor = endpoint.skipThrough;
  }

  expectMore(): void {
    this.#mayHaveMore = true;
  }

  /** The entries that the next delivery would hold. None if the queue is empty. */
  async peek(): Promise<Queued[]> {
    const { kind, format, max_batch_events } = this.endpoint;
    const mostEvents = format === 'batch' ? max_batch_events : 1;
    if (this.#mayHaveMore && this.#queued.length < mostEvents)
      await (kind === 'endpoint' ? this.#readSegments(mostEvents) : this.#readLongestWaitingAlert(mostEvents));
    return this.#queued.slice(0, deliveryLength(this.#queued, mostEvents));
  }

  /** Makes a delivery of the entries that `peek` has just given. */
  async take(queued: Queued[]): Promise<PreparedDelivery> {
    if (queued.some(({ seq }) => !this.#events.has(seq))) await this.#readEvents(queued.length);
    this.#queued.splice(0, queued.length);
    if (this.endpoint.kind !== 'endpoint') {
      // Which alert is next can change with every send, so an address's queue is read anew each time.
      this.#queued = [];
      this.#mayHaveMore = true;
    }
    // A replay can queue an event twice, or behind newer ones. A retry reads each once, oldest first, so this must too.
    const seqs = [...new Set(queued.map(({ seq }) => seq))].sort((one, other) => one - other);
    const stored = seqs.flatMap((seq) => this.#events.get(seq) ?? []);
    for (const seq of seqs) this.#events.delete(seq);
    if (this.#queued.length === 0) this.#events.clear();
    return this.#deliveryOf(queued, stored);
  }

  async #deliveryOf(queued: Queued[], stored: Event[]): Promise<PreparedDelivery> {
    const { endpoint } = this;
    const { segment, position } = queued.at(-1) as Queued;
    const events = stored.filter(isLive);
    const alert = segment.alert ? await this.parts.store.alerts.find(endpoint.account, segment.alert) : undefined;
    const contents = {
      id: deliveryIdAt(position, segment._id),
      position,
      events: events.length > 0 ? events : stored,
      alert: alert ? labelOf(alert) : undefined,
    };
    const delivery = newDelivery(endpoint, contents, new Date());
    const slots = slotsFor(queued);
    if (slots > 1) delivery.slots = slots;
    const removed = segment.alert && (!alert || (endpoint.kind === 'address' && alert.endpoint !== endpoint._id));
    if (removed || events.length === 0)
      Object.assign(delivery, ended(removed ? 'alert_removed' : 'event_erased', new Date()));
    return { endpoint, queued, delivery, events };
  }

  async #readLongestWaitingAlert(wanted: number): Promise<void> {
    const { endpoint } = this;
    this.#queued = [];
    this.#mayHaveMore = false;
    const [first] = (await this.parts.reads.segments({ endpoint, after: endpoint.skipThrough, limit: 1 })).segments;
    if (!first) return;
    this.#append(first);
    this.#mayHaveMore = true;
    await this.#readSegments(wanted, first.alert);
  }

  async #readSegments(wanted: number, alert?: string): Promise<void> {
    const { reads, share } = this.parts;
    for (let hasMore = true; hasMore && this.#queued.length < wanted; ) {
      // Cleared before the read, so that news which comes during the read is not lost.
      this.#mayHaveMore = false;
      const limit = this.#isLong || alert ? share.segments : undefined;
      const page = await reads.segments({ endpoint: this.endpoint, after: this.#cursor, limit, alert });
      for (const segment of page.segments) this.#append(segment);
      hasMore = page.hasMore;
      this.#isLong = hasMore;
      this.#mayHaveMore ||= hasMore;
    }
  }

  async #readEvents(atLeast: number): Promise<void> {
    const { reads, share } = this.parts;
    const seqs: number[] = [];
    let bytes = 0;
    for (const [index, { seq, size }] of this.#queued.entries()) {
      if (index >= atLeast && (index >= PAGE_EVENTS || bytes + size > share.eventBytes)) break;
      bytes += size;
      if (!this.#events.has(seq)) seqs.push(seq);
    }
    const events = await reads.events({ account: this.endpoint.account, seqs, bytes });
    for (const event of events) this.#events.set(event.seq, event);
  }

  #append(segment: QueueSegment): void {
    for (const { position, seq, size } of segment.entries) {
      this.#queued.push({ position, seq, size, segment });
      this.#cursor = position;
    }
  }
}
