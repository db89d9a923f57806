import { isUnavailable, isWriteConflict } from '../../store/errors.ts';

/** The share that work for several accounts comes out of. */
const SHARED = '';

/**
 * Writes the items of many accounts in one transaction. One account's conflict or error aborts it for all, so it is
 * then tried in halves until that account stands alone. `commit` gives one result for each item, in order.
 */
export function commitTogether<Item, Result>(
  items: Item[],
  accountOf: (item: Item) => string,
  commit: (items: Item[], share: { account: string; retriesConflicts: boolean }) => Promise<Result[]>,
): Promise<(Result | Promise<Result>)[]> {
  const accounts = [...new Set(items.map(accountOf))];
  if (accounts.length === 1) return commit(items, { account: accounts[0] as string, retriesConflicts: true });

  return commit(items, { account: SHARED, retriesConflicts: false }).catch((error) => {
    // When storage is away, halves would fare no better.
    if (isUnavailable(error) && !isWriteConflict(error)) throw error;
    const firstHalf = new Set(accounts.slice(0, accounts.length / 2));
    const results = new Map<Item, Promise<Result>>();
    for (const isFirst of [true, false]) {
      const half = items.filter((item) => firstHalf.has(accountOf(item)) === isFirst);
      const committed = commitTogether(half, accountOf, commit);
      for (const [index, item] of half.entries())
        results.set(
          item,
          committed.then((all) => all[index] as Result),
        );
    }
    return items.map((item) => results.get(item) as Promise<Result>);
  });
}
