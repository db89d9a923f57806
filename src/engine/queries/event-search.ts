import { setImmediate } from 'node:timers/promises';
import type { Account } from '../../model/account.ts';
import type { Event } from '../../model/event.ts';
import type { AccountKey } from '../../model/ids.ts';
import type { Place } from '../../model/page.ts';
import { eventFinder, type Found } from '../../model/text-search.ts';
import type { Store } from '../../store/store.ts';

const MOST_EVENTS = 5000;
const MOST_BYTES = 16 * 1024 * 1024;
const MOST_ACCOUNTS = 200;
const PAGE = 1000;
const BYTES_BETWEEN_BREAKS = 256 * 1024;

type Selection = Omit<Parameters<Store['events']['list']>[1], 'cursor'>;

/** One call's search for some text. It reads a bounded stretch of the selected events. */
export class EventSearch {
  readonly matches: (Event & { match: Found; accountId: string })[] = [];
  /** How many it has read, and when the last of them was published. */
  events = 0;
  backTo: Date | null = null;
  #bytes = 0;
  #bytesAtBreak = 0;
  readonly #find: ReturnType<typeof eventFinder>;

  constructor(
    private readonly store: Store,
    text: string,
    private readonly selection: Selection,
  ) {
    this.#find = eventFinder(text);
  }

  get #isSpent(): boolean {
    return this.matches.length >= this.selection.limit || this.events >= MOST_EVENTS || this.#bytes >= MOST_BYTES;
  }

  /** Reads the events before a seq, newest first. Gives the seq to go on from, unless it has read them all. */
  async inAccount(account: Account, before?: number): Promise<number | undefined> {
    for (let cursor = before; ; ) {
      const page = await this.store.events.list(account._id, { ...this.selection, limit: PAGE, cursor });
      for (const event of page.rows) {
        if (this.matches.length === this.selection.limit) return cursor;
        await this.#read(event, account);
        cursor = event.seq;
      }
      if (!page.hasMore || page.rows.length === 0) return undefined;
      if (this.#isSpent) return cursor;
    }
  }

  /** Reads account after account, the newest first. Without a `seq`, a place's own account has been read. */
  async inAllAccounts(from?: { place: Place; seq?: number | undefined }) {
    const { accounts } = this.store;
    const begun = from?.seq === undefined ? null : await accounts.find(from.place.id as AccountKey);
    const page = await accounts.list({ limit: MOST_ACCOUNTS, cursor: from?.place });
    const line = begun ? [begun, ...page.rows] : page.rows;
    for (const account of line) {
      const seq = await this.inAccount(account, account === begun ? from?.seq : undefined);
      const isLast = account === line.at(-1);
      if (seq !== undefined || (isLast ? page.hasMore : this.#isSpent)) return { account, seq };
    }
    return undefined;
  }

  async #read(event: Event, { id: accountId }: Account): Promise<void> {
    const match =
      event.data &&
      this.#find({
        data: event.data.toString(),
        text: event.text,
        tags: event.tags,
        ordering_key: event.orderingKey,
        idempotency_key: event.dedupeKey,
      });
    if (match) this.matches.push({ ...event, match, accountId });
    this.events++;
    this.backTo = event.createdAt;
    this.#bytes += (event.data?.length ?? 0) + (event.text?.length ?? 0);
    if (this.#bytes - this.#bytesAtBreak < BYTES_BETWEEN_BREAKS) return;
    this.#bytesAtBreak = this.#bytes;
    await setImmediate();
  }
}
