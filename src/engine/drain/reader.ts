import { labelOf } from '../../model/alert.ts';
import { ended, newDelivery } from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import { type Event, isLive } from '../../model/event.ts';
import { deliveryIdAt } from '../../model/ids.ts';
import { deliveryLength, type Queued, type Run } from '../../model/run.ts';
import type { Prepared } from '../attempt/traffic.ts';
import type { Engine } from '../engine.ts';

/** A delivery that is cut from the queue in memory only. */
export interface Cut extends Prepared {
  queued: Queued[];
}

/** A run that this process has just committed. */
export interface Offer {
  run: Run;
  events: Map<number, Event>;
  /** The position before it in its endpoint's queue, if the publisher knows. */
  follows: number | undefined;
  startedAt: number;
}

const PAGE_EVENTS = 200;
const MOST_OFFERED_ENTRIES = 5000;

/** Reads one endpoint's queue ahead of its drain, and cuts deliveries off the head. Good for one revision. */
export class QueueReader {
  readonly #openedAt = performance.now();
  readonly #events = new Map<number, Event>();
  #eventBytes = 0;
  #queued: Queued[] = [];
  /** The last position read. */
  #cursor: number;
  #cutThrough: number;
  #caughtUp = false;
  #reading = false;

  constructor(
    private readonly engine: Engine,
    readonly endpoint: Endpoint,
  ) {
    this.#cursor = endpoint.skipThrough;
    this.#cutThrough = endpoint.skipThrough;
  }

  /** There may be runs that it has not seen: ones that start at `head`, if that is known. */
  expectMore(head = Number.POSITIVE_INFINITY): boolean {
    if (head > this.#cursor) this.#caughtUp = false;
    return head > this.#cursor;
  }

  /** Keeps a run's events, unless an erasure can have come between. Takes the run too, if it is surely the next one. */
  accept({ run, events, follows, startedAt }: Offer): boolean {
    if (run.alert || startedAt <= this.#openedAt) return false;
    for (const { position, seq } of run.entries) {
      // Half, so that the head of the queue always has room for its own page.
      if (position > this.#cutThrough && this.#eventBytes < this.engine.drains.bytesEach / 2)
        this.#keep(events.get(seq));
    }
    if (follows !== this.#cursor || this.#reading || this.#queued.length > MOST_OFFERED_ENTRIES) return false;
    this.#append(run);
    return true;
  }

  async cut(): Promise<Cut | undefined> {
    const { endpoint } = this;
    const mostEvents = endpoint.format === 'batch' ? endpoint.max_batch_events : 1;
    if (endpoint.kind !== 'endpoint') await this.#readLongestWaitingAlert(mostEvents);
    else if (this.#queued.length < mostEvents && !this.#caughtUp) await this.#readRuns(mostEvents);

    const length = deliveryLength(this.#queued, mostEvents);
    if (length === 0) return undefined;
    if (this.#queued.slice(0, length).some(({ seq }) => !this.#events.has(seq))) await this.#readEvents(length);
    const queued = this.#queued.splice(0, length);
    this.#cutThrough = queued.at(-1)?.position ?? 0;
    // A replay can queue an event twice, or behind newer ones. A retry reads each once, oldest first, so this must too.
    const seqs = [...new Set(queued.map(({ seq }) => seq))].sort((one, other) => one - other);
    const stored = seqs.flatMap((seq) => this.#events.get(seq) ?? []);
    for (const event of stored) if (this.#events.delete(event.seq)) this.#eventBytes -= event.size;
    return this.#deliveryOf(queued, stored);
  }

  async #deliveryOf(queued: Queued[], stored: Event[]): Promise<Cut> {
    const { endpoint } = this;
    const { run, position } = queued.at(-1) as Queued;
    const events = stored.filter(isLive);
    const alert = run.alert ? await this.engine.store.alerts.find(endpoint.account, run.alert) : undefined;
    const contents = {
      id: deliveryIdAt(position, run._id),
      position,
      events: events.length > 0 ? events : stored,
      alert: alert ? labelOf(alert) : undefined,
    };
    const delivery = newDelivery(endpoint, contents, new Date());
    const removed = run.alert && (!alert || (endpoint.kind === 'address' && alert.endpoint !== endpoint._id));
    if (removed || events.length === 0)
      Object.assign(delivery, ended(removed ? 'alert_removed' : 'event_erased', new Date()));
    return { endpoint, queued, delivery, events };
  }

  /** Which alert is next can change with every send, so an address's queue is read anew each time. */
  async #readLongestWaitingAlert(wanted: number): Promise<void> {
    const { endpoint } = this;
    const [first] = await this.engine.store.queue.runs(endpoint, { after: endpoint.skipThrough, limit: 1 });
    this.#queued = [];
    if (!first) return;
    this.#append(first);
    this.#caughtUp = false;
    await this.#readRuns(wanted, first.alert);
    this.#cursor = endpoint.skipThrough;
  }

  async #readRuns(wanted: number, alert?: string): Promise<void> {
    const { store, drains } = this.engine;
    this.#reading = true;
    while (this.#queued.length < wanted && !this.#caughtUp) {
      const limit = drains.runsEach;
      // Set before the read, so that news which comes during the read is not lost.
      this.#caughtUp = true;
      const runs = await store.queue.runs(this.endpoint, { after: this.#cursor, limit, alert });
      for (const run of runs) this.#append(run);
      if (runs.length === limit) this.#caughtUp = false;
    }
    this.#reading = false;
  }

  async #readEvents(atLeast: number): Promise<void> {
    const { store, drains } = this.engine;
    const seqs: number[] = [];
    let bytes = 0;
    for (const [index, { seq, size }] of this.#queued.entries()) {
      bytes += size;
      if (index >= atLeast && (index >= PAGE_EVENTS || bytes > drains.bytesEach / 2)) break;
      if (!this.#events.has(seq)) seqs.push(seq);
    }
    for (const event of await store.events.withSeqs(this.endpoint.account, seqs)) this.#keep(event);
  }

  #append(run: Run): void {
    for (const { position, seq, size } of run.entries) {
      this.#queued.push({ position, seq, size, run });
      this.#cursor = position;
    }
  }

  #keep(event: Event | undefined): void {
    if (!event || this.#events.has(event.seq)) return;
    this.#events.set(event.seq, event);
    this.#eventBytes += event.size;
  }
}
