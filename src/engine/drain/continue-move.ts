import type { Endpoint, QueueMove } from '../../model/endpoint.ts';
import { hintAbout } from '../../model/hint.ts';
import type { Store } from '../../store/store.ts';
import type { Hints } from '../hints.ts';
import type { RecentReads } from '../support/recent-reads.ts';

interface Dependencies {
  store: Store;
  hints: Hints;
  recent: { endpoints: RecentReads<Endpoint> };
}

/** The old address's drain moves an alert's unsent events a chunk at a time. Tells whether it did anything. */
export async function continueMove({ store, hints, recent }: Dependencies, endpoint: Endpoint, move: QueueMove) {
  if (endpoint._id !== move.from) return false;
  if (await store.queue.moveChunk(move)) return true;
  const ids = [move.from, move.to];
  const addresses = await store.transaction(async (tx) => {
    const revised: Endpoint[] = [];
    for (const address of await store.leases.withIds(ids, tx))
      if (address.move?.offset === move.offset) revised.push(await store.endpoints.revise(address, { move: null }, tx));
    return revised;
  });
  for (const id of ids) recent.endpoints.forget(id);
  hints.send(addresses.map((address) => hintAbout('change', address)));
  return true;
}
