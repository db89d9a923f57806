import type { Hint } from '../model/hint.ts';
import { randomHex } from '../model/ids.ts';
import type { Store } from '../store/store.ts';
import type { Background } from './support/background.ts';
import { Batcher } from './support/batcher.ts';

const MOST_PER_WRITE = 1000;
const FOLLOW_AGAIN_MS = 500;

export interface HintListener {
  /** `taken`: a drain in this process holds the endpoint, so no other process needs to hear. */
  hear(hint: Hint): 'taken' | 'open';
  /** Hints may have been missed up to now. */
  catchUp(): void;
}

/** Tells every worker, this process included, that an endpoint may have work. The sweep makes up for any lost hint. */
export class Hints {
  readonly #sender = randomHex(12);
  #listener: HintListener | undefined;
  readonly #writes = new Batcher<Hint[]>({
    run: (lists) => this.store.hints.send(this.#sender, lists.flat()).then(() => []),
    weightOf: (hints) => hints.length,
    maxWeight: MOST_PER_WRITE,
  });

  constructor(
    private readonly store: Store,
    private readonly background: Background,
  ) {}

  /** Call after the commit that made the work. */
  send(hints: Hint[]): void {
    const forOthers = hints.filter((hint) => this.#listener?.hear(hint) !== 'taken');
    if (forOthers.length > 0) this.background.run('sending hints', this.#writes.add(forOthers));
  }

  /** Until the process stops. */
  listen(listener: HintListener): void {
    this.#listener = listener;
    const follow = async () => {
      const { stopping } = this.background;
      try {
        for await (const hints of this.store.hints.follow(this.#sender, stopping)) {
          if (hints.length === 0) listener.catchUp();
          for (const hint of hints) listener.hear(hint);
        }
      } catch (error) {
        if (!stopping.aborted) throw error;
      }
    };
    this.background.every(FOLLOW_AGAIN_MS, 'following hints', follow, { startsNow: true });
  }
}
