import type { Collection } from 'mongodb';
import type { Account } from '../model/account.ts';
import type { AccountKey } from '../model/ids.ts';
import type { Page, PageRequest } from '../model/page.ts';
import { invalid } from '../model/refusal.ts';
import { escapedForRegExp } from '../model/text.ts';

const CHUNK = 500;

/** A search reads through this one small index, which is several times faster than matching three fields. */
export const SEARCH_INDEX = { name: 'search', key: { searchText: 1 } };

const folded = (text: string) => text.normalize('NFKC').toUpperCase().toLowerCase().replaceAll('ς', 'σ');

/** It ends in the id as it is, so that no two live accounts have the same, and it can order a list. */
export const searchTextOf = ({ name, id, uid }: Pick<Account, 'name' | 'id' | 'uid'>) =>
  `${folded([name || id, id, uid ?? ''].join('\n'))}\n${id}`;

export function accountSearch(rows: Collection<Account>) {
  /** Versions up to 0.3.0 stored none. */
  async function addSearchTexts(): Promise<void> {
    for (;;) {
      const lacking = await rows.find({ searchText: { $exists: false } }, { hint: 'search', limit: CHUNK }).toArray();
      if (lacking.length === 0) return;
      const updateOf = (account: Account) => ({
        filter: { _id: account._id, searchText: { $exists: false } },
        update: { $set: { searchText: searchTextOf(account) } },
      });
      await rows.bulkWrite(lacking.map((account) => ({ updateOne: updateOf(account) })));
    }
  }

  async function textAt(account: string): Promise<string> {
    const text = (await rows.findOne({ _id: account as AccountKey }))?.searchText;
    if (text === undefined) throw invalid('cursor', 'is at an account that is gone; search again');
    return text;
  }

  /** By name, after `exact`, the account that has just this id or uid. */
  return async (text: string, exact: Account | undefined, { limit, cursor }: PageRequest): Promise<Page<Account>> => {
    await addSearchTexts();
    const after = cursor && cursor.id !== exact?._id ? await textAt(cursor.id) : undefined;
    const searchText = { $regex: escapedForRegExp(folded(text)), $gt: after };
    const others = await rows
      .find({ searchText, deletedAt: null, _id: exact && { $ne: exact._id } })
      .hint('search')
      .sort({ searchText: 1 })
      .limit(limit + 1)
      .toArray();
    const found = exact && !cursor ? [exact, ...others] : others;
    return { rows: found.slice(0, limit), hasMore: found.length > limit };
  };
}
