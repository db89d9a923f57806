import type { Endpoint } from '../../model/endpoint.ts';
import { entriesOf, NO_KEY, type Queued, type QueueSegment } from '../../model/queue.ts';
import type { Entries, EntryDependencies } from './entries.ts';

/** With this many entries read and none that can go, they are parked so that the drain can read on. */
const MOST_WAITING = 1000;
const PARKED_SEGMENTS_AT_ONCE = 4;

/** What the endpoint's unfinished deliveries mean for a key. */
export interface KeyStates {
  /** One of its deliveries is unfinished. */
  isBusy(key: string): boolean;
  /** That delivery has failed, so the key may be busy for long. */
  isBlocked(key: string): boolean;
}

/** One key's entries. They go in this order: `loaded`, what is still parked, and `unparked`. */
interface KeyQueue {
  /** Parked, and read back. */
  loaded: Queued[];
  /** Set if the key may have parked entries after this position. */
  parkedAfter?: number | undefined;
  unparked: Queued[];
}

/**
 * Gives the first entry of any key that is not busy. Entries that would stand in the way for long are parked: moved to
 * segments that hold one key only, and are read by that key. So no drain has to read, or keep, a blocked key's backlog.
 */
export class EntriesByKey implements Entries {
  readonly #queues = new Map<string, KeyQueue>();
  /** The unparked segments that have been read and may still have entries. */
  #segments: QueueSegment[] = [];
  #waitingCount = 0;
  #cursor: number;
  #knowsParkedKeys = false;
  #mayHaveMore = true;
  #isLong = false;

  constructor(
    private readonly parts: EntryDependencies,
    private readonly endpoint: Endpoint,
    private readonly keys: KeyStates,
  ) {
    this.#cursor = Math.max(endpoint.skipThrough, endpoint.parkedThrough ?? 0);
  }

  expectMore(): void {
    this.#mayHaveMore = true;
  }

  async peek(): Promise<Queued[]> {
    if (!this.#knowsParkedKeys) await this.#readFirst();
    for (;;) {
      for (const [key, queue] of this.#queues) {
        if (this.keys.isBusy(key)) continue;
        if (queue.loaded.length === 0 && queue.parkedAfter !== undefined)
          await this.#load(key, queue, queue.parkedAfter);
        const next = queue.loaded[0] ?? queue.unparked[0];
        if (next) return [next];
        this.#queues.delete(key);
      }
      if (!this.#mayHaveMore || this.#waitingCount >= MOST_WAITING) return [];
      this.#add(await this.#readSegments());
    }
  }

  take([entry]: Queued[]): void {
    const key = entry?.key ?? NO_KEY;
    const queue = this.#queueOf(key);
    // A parked key keeps its place, so that few keys have entries loaded at once.
    if (queue.loaded.shift()) return;
    queue.unparked.shift();
    this.#waitingCount--;
    this.#queues.delete(key);
    if (queue.unparked.length > 0) this.#queues.set(key, queue);
  }

  /** Each key's first entry, then each one's second, and so on. */
  *upcoming(): Generator<Queued> {
    const ready = [...this.#queues].filter(([key]) => !this.keys.isBlocked(key));
    let lists = ready.map(([, queue]) =>
      queue.parkedAfter === undefined ? [...queue.loaded, ...queue.unparked] : queue.loaded,
    );
    for (let depth = 0; lists.length > 0; depth++) {
      lists = lists.filter(({ length }) => length > depth);
      for (const list of lists) yield list[depth] as Queued;
    }
  }

  /** Whether any entry waits for nothing more than an attempt that is under way. */
  get hasUnblocked(): boolean {
    for (const key of this.#queues.keys()) if (!this.keys.isBlocked(key)) return true;
    return !this.#knowsParkedKeys && typeof this.endpoint.parkedThrough === 'number';
  }

  /** Removes the entries that should be parked now. The caller must store them before it peeks again. */
  takeForParking(): Queued[] {
    const isFull = this.#mayHaveMore && this.#waitingCount >= MOST_WAITING;
    const taken: Queued[] = [];
    for (const [key, queue] of this.#queues) {
      const [first] = queue.unparked;
      if (taken.length === MOST_WAITING) break;
      if (!first || !(isFull ? this.keys.isBusy(key) : this.keys.isBlocked(key))) continue;
      queue.parkedAfter ??= first.position - 1;
      taken.push(...queue.unparked.splice(0, MOST_WAITING - taken.length));
    }
    this.#waitingCount -= taken.length;
    return taken;
  }

  get hasParked(): boolean {
    return [...this.#queues.values()].some((queue) => queue.parkedAfter !== undefined || queue.loaded.length > 0);
  }

  /** The endpoint's `parkedThrough`, once all that was taken is logged. */
  get parkedThrough(): number | null {
    if (!this.#knowsParkedKeys) return this.endpoint.parkedThrough ?? null;
    if (!this.hasParked) return null;
    const first = this.#segments.find(({ entries }) => entries.length > 0)?.entries[0];
    return first ? first.position - 1 : this.#cursor;
  }

  async #readFirst(): Promise<void> {
    const { endpoint } = this;
    const [keys, segments] = await Promise.all([this.parts.reads.parkedKeys(endpoint), this.#readSegments()]);
    for (const key of keys) this.#queueOf(key).parkedAfter = endpoint.skipThrough;
    this.#knowsParkedKeys = true;
    this.#add(segments);
  }

  async #readSegments(): Promise<QueueSegment[]> {
    const { reads, share } = this.parts;
    // Cleared before the read, so that news which comes during the read is not lost.
    this.#mayHaveMore = false;
    const limit = this.#isLong ? share.segments : undefined;
    const { segments, hasMore } = await reads.segments({ endpoint: this.endpoint, after: this.#cursor, limit });
    this.#isLong = hasMore;
    this.#mayHaveMore ||= hasMore;
    return segments;
  }

  #add(segments: QueueSegment[]): void {
    this.#segments = this.#segments.filter(({ entries }) => entries.length > 0);
    for (const segment of segments) {
      this.#cursor = Math.max(this.#cursor, segment.head);
      if (segment.parkedKey !== undefined) continue;
      this.#segments.push(segment);
      for (const entry of entriesOf(segment)) {
        this.#queueOf(entry.key ?? NO_KEY).unparked.push(entry);
        this.#cursor = entry.position;
        this.#waitingCount++;
      }
    }
  }

  async #load(parkedKey: string, queue: KeyQueue, after: number): Promise<void> {
    const request = { endpoint: this.endpoint, parkedKey, after, limit: PARKED_SEGMENTS_AT_ONCE };
    const { segments, hasMore } = await this.parts.reads.segments(request);
    queue.loaded = segments.flatMap(entriesOf);
    queue.parkedAfter = hasMore ? queue.loaded.at(-1)?.position : undefined;
  }

  #queueOf(key: string): KeyQueue {
    if (!this.#queues.has(key)) this.#queues.set(key, { loaded: [], unparked: [] });
    return this.#queues.get(key) as KeyQueue;
  }
}
