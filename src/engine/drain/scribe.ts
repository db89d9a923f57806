import type { Delivery } from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import type { Entry, Run } from '../../model/run.ts';
import type { Update } from '../../store/deliveries.ts';
import type { Store } from '../../store/store.ts';
import { Groups } from '../support/groups.ts';

/** Deliveries to store, and what is left of the runs they came from. It holds while the endpoint is as given. */
export interface Transfer {
  endpoint: Endpoint;
  deliveries: Delivery[];
  left: Map<Run, Entry[]>;
}

/** Larger transfers go apart from these, which a sender is usually waiting for. */
const MOST_SMALL_DELIVERIES = 16;

/** Writes the delivery log for all of this process's endpoints, which share its transactions and round trips. */
export class Scribe {
  readonly #small = new Groups((group: Transfer[]) => this.#commitTogether(group), 200);
  readonly #large = new Groups((group: Transfer[]) => this.#commitTogether(group), 8);
  readonly #updates = new Groups((group: Update[]) => {
    const held = this.store.deliveries.updateEach(group);
    return group.map(async (_, index) => (await held)[index]);
  }, 200);

  constructor(private readonly store: Store) {}

  write(transfer: Transfer): Promise<void> {
    return (transfer.deliveries.length > MOST_SMALL_DELIVERIES ? this.#large : this.#small).add(transfer);
  }

  /** Tells whether it held. */
  update(update: Update): Promise<boolean | undefined> {
    return this.#updates.add(update);
  }

  #commitTogether(group: Transfer[]): Promise<void>[] {
    const together = this.#commit(group);
    // Only a try of its own tells each transfer whether it was the one that failed.
    return group.map((transfer) => (group.length === 1 ? together : together.catch(() => this.#commit([transfer]))));
  }

  #commit(group: Transfer[]): Promise<void> {
    const { leases, queue, deliveries, transaction, writeAll } = this.store;
    const writes = [
      leases.fencing(group.map(({ endpoint }) => endpoint)),
      ...queue.trimming(new Map(group.flatMap(({ left }) => [...left]))),
      ...group.flatMap((transfer) => transfer.deliveries.map((delivery) => deliveries.table.insertion(delivery))),
    ];
    return transaction((tx) => writeAll(writes, tx));
  }
}
