import { clock } from '../../model/clock.ts';
import { randomHex } from '../../model/ids.ts';
import type { LiveWorker } from '../../model/partitions.ts';
import type { Store } from '../../store/store.ts';
import { oneAtATime } from '../support/batcher.ts';

/** After this long without a heartbeat, the others may take a worker for dead. */
const LEASE_MS = 8000;
export const HEARTBEAT_MS = LEASE_MS / 4;
/** A worker stops sending this long before that. */
const MARGIN_MS = 1000;

/** Shows other workers that this one is alive, which keeps its partitions and claims from being taken. */
export class Heartbeat {
  /** It changes if the others have taken the worker for dead. */
  workerId = randomHex(12);
  readonly status: Omit<LiveWorker, '_id'> = { reachesTemporal: true };
  #isListed = false;
  #aliveUntil = 0;

  readonly beat = oneAtATime(async () => {
    const { workers, partitions } = this.store;
    const sentAt = performance.now();
    const row = () => ({ _id: this.workerId, ...this.status, aliveUntil: clock.date(LEASE_MS) });
    if (!this.#isListed || !(await workers.keepAlive(row()))) {
      // An id is never listed twice, since its fences may have been revoked in between.
      this.#isListed = false;
      this.#aliveUntil = 0;
      this.workerId = randomHex(12);
      await workers.add(row());
      this.#isListed = true;
      await partitions.touch();
    }
    this.#aliveUntil = sentAt + LEASE_MS - MARGIN_MS;
  });

  constructor(private readonly store: Store) {}

  get isAlive(): boolean {
    return performance.now() < this.#aliveUntil;
  }

  /** Whether nobody can have taken what the worker got under this id. */
  isAliveAs(workerId: string | undefined): boolean {
    return this.workerId === workerId && this.isAlive;
  }
}
