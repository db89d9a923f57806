import type { Endpoint } from '../../model/endpoint.ts';
import { deliveryLength, entriesOf, type Queued } from '../../model/queue.ts';
import type { SharedReads } from '../shared-reads.ts';

/** A drain's part of what the process may hold in memory. It shrinks as more drains run. */
export interface MemoryShare {
  readonly eventBytes: number;
  readonly segments: number;
  readonly unlogged: number;
}

export interface EntryDependencies {
  reads: SharedReads;
  share: MemoryShare;
}

/** Reads an endpoint's queue ahead of its drain, and chooses what goes next. */
export interface Entries {
  /** The queue may have grown. */
  expectMore(): void;
  /** The entries that the next delivery would hold. None if nothing can go now. */
  peek(): Promise<Queued[]>;
  /** Removes what `peek` has just given. */
  take(queued: Queued[]): void;
  /** What is likely to go next, so that its events can be read together. */
  upcoming(): Iterable<Queued>;
}

/** Gives a queue's entries from the front. */
export class EntriesInOrder implements Entries {
  #queued: Queued[] = [];
  /** The last position read. */
  #cursor: number;
  #mayHaveMore = true;
  #isLong = false;

  constructor(
    private readonly parts: EntryDependencies,
    private readonly endpoint: Endpoint,
  ) {
    this.#cursor = endpoint.skipThrough;
  }

  expectMore(): void {
    this.#mayHaveMore = true;
  }

  async peek(): Promise<Queued[]> {
    const { kind, format, max_batch_events } = this.endpoint;
    const mostEvents = format === 'batch' ? max_batch_events : 1;
    if (this.#mayHaveMore && this.#queued.length < mostEvents)
      await (kind === 'endpoint' ? this.#readSegments(mostEvents) : this.#readLongestWaitingAlert(mostEvents));
    return this.#queued.slice(0, deliveryLength(this.#queued, mostEvents));
  }

  take(queued: Queued[]): void {
    this.#queued.splice(0, queued.length);
    if (this.endpoint.kind === 'endpoint') return;
    // Which alert is next can change with every send, so an address's queue is read anew each time.
    this.#queued = [];
    this.#mayHaveMore = true;
  }

  upcoming(): Iterable<Queued> {
    return this.#queued;
  }

  async #readLongestWaitingAlert(wanted: number): Promise<void> {
    const { endpoint } = this;
    this.#queued = [];
    this.#mayHaveMore = false;
    const [first] = (await this.parts.reads.segments({ endpoint, after: endpoint.skipThrough, limit: 1 })).segments;
    if (!first) return;
    this.#append(entriesOf(first));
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
      this.#append(page.segments.flatMap(entriesOf));
      hasMore = page.hasMore;
      this.#isLong = hasMore;
      this.#mayHaveMore ||= hasMore;
    }
  }

  #append(entries: Queued[]): void {
    for (const entry of entries) {
      this.#queued.push(entry);
      this.#cursor = entry.position;
    }
  }
}
