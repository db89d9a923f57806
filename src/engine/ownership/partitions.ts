import { clock } from '../../model/clock.ts';
import { idealOwners, type Owners, partitionOf, rebalance } from '../../model/partitions.ts';
import type { Store } from '../../store/store.ts';
import { oneAtATime } from '../support/batcher.ts';
import type { Heartbeat } from './heartbeat.ts';

export interface PartitionListener {
  /** What was waiting in the new partitions has to be found. */
  gained(): void;
  /** Resolves once nothing is being sent for an endpoint that is no longer owned, and all that was sent is logged. */
  letGo(): Promise<void>;
}

/** Keeps this worker's share of the partitions: hands some over when a worker comes, and takes some when one goes. */
export class Partitions {
  #owned = new Set<number>();
  /** The id under which it got them. */
  #workerId: string | undefined;
  #ideal: { of: string; owners: Owners } | undefined;
  listener: PartitionListener | undefined;

  readonly rebalance = oneAtATime(async () => {
    while (!(await this.#step()));
  });

  constructor(private readonly parts: { store: Store; heartbeat: Heartbeat }) {}

  get size(): number {
    return this.#owned.size;
  }

  owns(endpointId: string): boolean {
    return this.#workerId === this.parts.heartbeat.workerId && this.#owned.has(partitionOf(endpointId));
  }

  /** Tells whether it is done. It is not if another worker changed the table first. */
  async #step(): Promise<boolean> {
    const { store, heartbeat } = this.parts;
    const me = heartbeat.workerId;
    if (this.#workerId !== me) await this.#keep(me, []);
    // The table first: a worker is listed before it owns anything, so an owner that is not listed after this is gone.
    const table = await store.partitions.read();
    const workers = await this.#buryTheDead();
    const live = workers.map(({ _id }) => _id);
    if (!live.includes(me)) return true;

    const of = JSON.stringify(workers.map(({ aliveUntil: _, ...worker }) => worker));
    if (this.#ideal?.of !== of) this.#ideal = { of, owners: idealOwners(workers) };
    const { release, take } = rebalance(me, table.owners, live, this.#ideal.owners);
    const owners = this.#ideal.owners.map((_, partition) => {
      if (take.includes(partition)) return me;
      return release.includes(partition) ? null : (table.owners[partition] ?? null);
    });
    const mine = [...owners.keys()].filter((partition) => owners[partition] === me);

    if (release.length > 0)
      await this.#keep(
        me,
        mine.filter((partition) => this.#owned.has(partition)),
      );
    const gone = [...new Set(take.flatMap((partition) => table.owners[partition] ?? []))];
    if (gone.length > 0) await store.fences.revoke(gone);
    if (release.length + take.length > 0 && !(await store.partitions.change(table, owners))) return false;
    if (mine.some((partition) => !this.#owned.has(partition))) {
      this.#owned = new Set(mine);
      this.listener?.gained();
    }
    return true;
  }

  async #keep(workerId: string, partitions: number[]): Promise<void> {
    this.#workerId = workerId;
    this.#owned = new Set(partitions);
    await this.listener?.letGo();
  }

  /** Gives the workers that are left. */
  async #buryTheDead() {
    const { store, heartbeat } = this.parts;
    const workers = await store.workers.all();
    const dead = workers.filter(({ _id, aliveUntil }) => aliveUntil <= clock.date() && _id !== heartbeat.workerId);
    if (dead.length === 0 || !heartbeat.isAlive) return workers;
    const buried: string[] = [];
    for (const worker of dead) if ((await store.workers.removeDead(worker)).deletedCount > 0) buried.push(worker._id);
    // If this is lost, their claims still run out.
    if (buried.length > 0) await store.openDeliveries.takeBackFrom(buried);
    return store.workers.all();
  }
}
