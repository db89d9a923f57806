import { isUnavailable, isWriteConflict } from '../../store/errors.ts';
import type { Store } from '../../store/store.ts';
import type { Tx } from '../../store/transaction.ts';

export interface SharedWork<Item, Result> {
  accountOf(item: Item): string;
  /** Gives one result for each item, in order. */
  write(items: Item[], tx: Tx): Promise<Result[]>;
  /** Whether a transaction of one account alone is tried again after a conflict. */
  retriesConflicts: boolean;
}

/**
 * Writes the items of many accounts in one transaction. One account's conflict or error aborts it for all, so it is
 * then tried in halves until that account stands alone.
 */
export async function commitTogether<Item, Result>(
  store: Store,
  items: Item[],
  work: SharedWork<Item, Result>,
): Promise<(Result | Promise<Result>)[]> {
  const accounts = [...new Set(items.map(work.accountOf))];
  try {
    const retriesConflicts = accounts.length === 1 && work.retriesConflicts;
    return await store.transaction((tx) => work.write(items, tx), { retriesConflicts });
  } catch (error) {
    // When storage is away the commit may have happened, and so must not be made again.
    if (accounts.length === 1 || (isUnavailable(error) && !isWriteConflict(error))) throw error;
  }

  const firstHalf = new Set(accounts.slice(0, accounts.length / 2));
  const results = new Map<Item, Promise<Result>>();
  for (const isFirst of [true, false]) {
    const half = items.filter((item) => firstHalf.has(work.accountOf(item)) === isFirst);
    const committed = commitTogether(store, half, work);
    for (const [index, item] of half.entries())
      results.set(
        item,
        committed.then((all) => all[index] as Result),
      );
  }
  return items.map((item) => results.get(item) as Promise<Result>);
}
