import { setImmediate } from 'node:timers/promises';
import type { Event } from '../model/event.ts';
import type { AccountKey } from '../model/ids.ts';
import { type Match, textFinder } from '../model/text-search.ts';
import type { Store } from '../store/store.ts';

const MOST_EVENTS = 5000;
const MOST_BYTES = 16 * 1024 * 1024;
const PAGE = 1000;
const BYTES_BETWEEN_BREAKS = 256 * 1024;

type Selection = Parameters<Store['events']['list']>[1];

/** Reads the selected events, newest first, for those whose data holds the text. `next` is the seq to go on from. */
export async function searchEvents(
  { store }: { store: Store },
  account: AccountKey,
  text: string,
  selection: Selection,
) {
  const find = textFinder(text);
  const matches: (Event & { match: Match })[] = [];
  let last: Event | undefined;
  let events = 0;
  let bytes = 0;
  let bytesAtBreak = 0;
  const result = (next: number | undefined) => ({ matches, next, events, backTo: last?.createdAt ?? null });

  for (let hasMore = true; hasMore; ) {
    if (events >= MOST_EVENTS || bytes >= MOST_BYTES) return result(last?.seq);
    const page = await store.events.list(account, { ...selection, limit: PAGE, cursor: last?.seq ?? selection.cursor });
    for (const event of page.rows) {
      if (matches.length === selection.limit) return result(last?.seq);
      const match = event.data && find(event.data.toString());
      if (match) matches.push({ ...event, match });
      last = event;
      events++;
      bytes += event.data?.length ?? 0;
      if (bytes - bytesAtBreak < BYTES_BETWEEN_BREAKS) continue;
      bytesAtBreak = bytes;
      await setImmediate();
    }
    hasMore = page.hasMore && page.rows.length > 0;
  }
  return result(undefined);
}
