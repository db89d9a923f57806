import { clock } from '../../model/clock.ts';
import { ended, endingAt } from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import type { Queueable } from '../../model/queue.ts';
import type { Queueing } from '../../model/replay.ts';
import type { Store } from '../../store/store.ts';
import type { Tx } from '../../store/transaction.ts';

/** For each event, by its seq: every time that it was queued for this endpoint, and what has come of that. */
export async function historiesOf({ store }: { store: Store }, endpoint: Endpoint, events: Queueable[], tx?: Tx) {
  const { _id, account } = endpoint;
  const histories = new Map(events.map(({ seq }): [number, Queueing[]] => [seq, []]));
  // The queue is read first: outside a transaction, an event that leaves it meanwhile is then found in the log.
  for (const { seq, position } of await store.queue.placesOf(account, events, endpoint, tx)) {
    const ending = endingAt(endpoint, position);
    histories.get(seq)?.push({ position, status: ending ? ended(ending, clock.date()).status : 'pending', ending });
  }
  for (const delivery of await store.deliveries.withSeqs(account, [...histories.keys()], { endpoint: _id }, tx)) {
    for (const seq of delivery.seqs) histories.get(seq)?.push(delivery);
  }
  return histories;
}
