import { setImmediate } from 'node:timers/promises';
import type { Delivery } from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import { orLate } from '../../model/or-late.ts';
import type { Entry, Run } from '../../model/run.ts';
import type { Store } from '../../store/store.ts';
import { Rounds } from '../support/rounds.ts';

/** Deliveries to store, and what is left of the runs they came from. It holds while the endpoint is as given. */
export interface Transfer {
  endpoint: Endpoint;
  deliveries: Delivery[];
  left: Map<Run, Entry[]>;
}

/** A larger transfer pays for its own transaction, and would keep the small ones waiting. */
const MOST_SHARED_DELIVERIES = 16;
/** A transaction that waits on one endpoint's lock does not hold up the next for longer. */
const MOST_WAIT_MS = 200;

/** Commits transfers. Small ones of different endpoints share a transaction, which costs far more than its rows. */
export class Scribe {
  readonly #waiting = new Map<Transfer, (written: Promise<void>) => void>();
  readonly #rounds = new Rounds(() => this.#writeWaiting());

  constructor(private readonly store: Store) {}

  write(transfer: Transfer): Promise<void> {
    if (transfer.deliveries.length > MOST_SHARED_DELIVERIES) return this.#commit([transfer]);
    return new Promise((resolve) => {
      this.#waiting.set(transfer, resolve);
      this.#rounds.join();
    });
  }

  async #writeWaiting(): Promise<void> {
    // Lets in the other ledgers whose timers fire in this turn of the event loop.
    await setImmediate();
    const group = new Map(this.#waiting);
    this.#waiting.clear();
    if (group.size === 0) return;
    const together = this.#commit([...group.keys()]);
    // Only a try of its own tells each transfer whether it was the one that failed.
    for (const [transfer, resolve] of group)
      resolve(group.size === 1 ? together : together.catch(() => this.#commit([transfer])));
    await orLate(
      together.catch(() => {}),
      MOST_WAIT_MS,
    );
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
