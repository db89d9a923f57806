import { isDuplicateKey, isUnavailable, isWriteConflict } from '../../store/errors.ts';
import { FENCES_EACH, fenceIdsOf } from '../../store/fences.ts';
import type { Store } from '../../store/store.ts';
import type { Tx, Write } from '../../store/transaction.ts';
import type { Background } from '../support/background.ts';
import { FairLimiter } from '../support/fair-limiter.ts';

/** Another worker has taken over, so what this one sent and did not log is sent again. */
export class NoLongerOwner extends Error {
  override name = 'NoLongerOwner';
}

export interface FencedWork {
  /** The id under which this worker owns what it writes. */
  owner: string;
  /** Whose share it comes out of. */
  account: string;
  retriesConflicts?: boolean;
}

/** Runs an owner's transactions. None commits after a takeover, and none commits twice. */
export class Fences {
  readonly #slots = new FairLimiter(FENCES_EACH);
  readonly #free = Array.from({ length: FENCES_EACH }, (_, index) => index);
  #count = 0;

  constructor(private readonly parts: { store: Store; background: Background }) {}

  /** `work` must write the fence that it is given. If this throws an error of storage, nothing was committed. */
  transaction<Result>(
    { owner, account, retriesConflicts }: FencedWork,
    work: (tx: Tx, fence: Write) => Promise<Result>,
  ): Promise<Result> {
    const { store, background } = this.parts;
    return this.#slots.run(account, async () => {
      const index = this.#free.pop() as number;
      const id = fenceIdsOf(owner)[index] as string;
      const number = ++this.#count;
      let written: { result: Result } | undefined;
      try {
        const write = async (tx: Tx) => {
          written = { result: await work(tx, store.fences.passing(id, number)) };
          return written.result;
        };
        return await store.transaction(write, { retriesConflicts });
      } catch (error) {
        const mayHaveCommitted = written && isUnavailable(error) && !isWriteConflict(error);
        if (!mayHaveCommitted && !isDuplicateKey(error)) throw error;
        const fence = await background.retryWrite(() => store.fences.settled(id));
        if (written && fence?.passed === number) return written.result;
        throw fence?.revokedAt ? new NoLongerOwner() : error;
      } finally {
        this.#free.push(index);
      }
    });
  }
}
