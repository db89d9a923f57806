import { LRUCache } from 'lru-cache';
import { Batcher } from './batcher.ts';

interface Known<Value> {
  value: Value | undefined;
  /** When its read was sent, or when it was forgotten. */
  asOf: number;
  renewAt: number;
  staleAt: number;
}

/** Values that were read a moment ago. Reads that are wanted together go together. Absence is never remembered. */
export class RecentReads<Value> {
  readonly #known = new LRUCache<string, Known<Value>>({ max: 5000 });
  readonly #reads = new Batcher({ run: (keys: string[]) => this.#load(keys) });

  constructor(
    private readonly goodFor: { ms: number },
    private readonly load: (keys: string[]) => Promise<Map<string, Value>>,
  ) {}

  /** The value if it is still good. One that is in use gets read again ahead of time. */
  peek(key: string): Value | undefined {
    const known = this.#known.get(key);
    const now = performance.now();
    if (!known || now >= known.staleAt) return undefined;
    if (now > known.renewAt) {
      known.renewAt = known.staleAt;
      // If this fails, so does the read of whoever needs the value next.
      this.read(key).catch(() => {});
    }
    return known.value;
  }

  async get(key: string): Promise<Value | undefined> {
    return this.peek(key) ?? this.read(key);
  }

  /** Reads it now, whatever is known. */
  read(key: string): Promise<Value | undefined> {
    return this.#reads.add(key);
  }

  /** Call before sending a read of your own. It gives the function that remembers the result. */
  startRead(): (key: string, value: Value | undefined) => void {
    const sentAt = performance.now();
    const { ms } = this.goodFor;
    return (key, value) => {
      if (Number(this.#known.peek(key)?.asOf) > sentAt) return;
      if (value === undefined) this.#known.delete(key);
      else this.#known.set(key, { value, asOf: sentAt, renewAt: sentAt + ms / 2, staleAt: sentAt + ms });
    };
  }

  /** A read that is under way may show the old value too, so it will not be remembered. */
  forget(key: string): void {
    this.#known.set(key, { value: undefined, asOf: performance.now(), renewAt: 0, staleAt: 0 });
  }

  async #load(keys: string[]): Promise<(Value | undefined)[]> {
    const remember = this.startRead();
    const distinct = [...new Set(keys)];
    const values = await this.load(distinct);
    for (const key of distinct) remember(key, values.get(key));
    return keys.map((key) => values.get(key));
  }
}
