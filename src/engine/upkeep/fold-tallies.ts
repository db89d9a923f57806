import { type MinuteTally, mergeTallies } from '../../model/tally.ts';
import type { Store } from '../../store/store.ts';
import type { Background } from '../support/background.ts';

const MOST_MERGED = 50_000;
const CHUNK = 25;
/** Resting this many times as long as a chunk took leaves MongoDB to the senders. */
const REST = 2;

/** Replaces the oldest new tallies with their sums, in small rows. Gives those rows' ids. */
function mergeOldest(store: Store): Promise<{ ids: string[]; hasMore: boolean }> {
  const { newTallies } = store;
  return store.transaction(async (tx) => {
    const oldIds: string[] = [];
    const tallies: MinuteTally[] = [];
    for await (const row of newTallies.oldestFirst(tx)) {
      oldIds.push(row._id);
      if (tallies.push(...row.tallies) > MOST_MERGED) break;
    }
    if (oldIds.length === 0) return { ids: [], hasMore: false };

    const sums = mergeTallies(tallies).sort((one, other) => one.account.localeCompare(other.account));
    const rows = Array.from({ length: Math.ceil(sums.length / CHUNK) }, (_, index) => ({
      _id: newTallies.newId(),
      tallies: sums.slice(index * CHUNK, (index + 1) * CHUNK),
    }));
    await store.writeAll(
      [newTallies.table.deletion(oldIds), ...rows.map((row) => newTallies.table.insertion(row))],
      tx,
    );
    return { ids: rows.map(({ _id }) => _id), hasMore: tallies.length > MOST_MERGED };
  });
}

function foldRow(store: Store, id: string): Promise<void> {
  return store.transaction(async (tx) => {
    const row = await store.newTallies.find(id, tx);
    if (!row) return;
    const ofAccounts = row.tallies.map((tally) => ({ ...tally, endpoint: '' }));
    const additions = store.tallies.adding([...row.tallies, ...ofAccounts]);
    await store.writeAll([store.newTallies.table.deletion([id]), ...additions], tx);
  });
}

/** Adds the new tallies to their hours' rows. Summing first makes that one write for each endpoint, not each attempt. */
export async function foldTallies({ store, background }: { store: Store; background: Background }): Promise<void> {
  for (let hasMore = true; hasMore; ) {
    const merged = await mergeOldest(store);
    hasMore = merged.hasMore;
    for (const id of merged.ids) {
      const startedAt = performance.now();
      await foldRow(store, id);
      if (!(await background.pause(REST * (performance.now() - startedAt)))) return;
    }
  }
}
