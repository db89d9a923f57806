import type { Account } from '../model/account.ts';
import type { AccountKey } from '../model/ids.ts';
import { found, Refusal } from '../model/refusal.ts';
import type { Store } from '../store/store.ts';
import type { Background } from './support/background.ts';
import type { RecentReads } from './support/recent-reads.ts';

const LOOK_EVERY_MS = 50;

/** An account's events after a seq, oldest first and with none missing. */
export async function readFeed(
  { store }: { store: Store },
  account: AccountKey,
  given: number | undefined,
  limit: number,
) {
  const floorNow = async () => found(await store.accounts.find(account), 'account').floor;
  let after = given ?? (await floorNow());
  for (;;) {
    const { rows } = await store.events.after(account, after, limit);
    // Retention raises the floor as it deletes, so a floor read afterwards shows any gap in these rows.
    const floor = await floorNow();
    if (after >= floor) return { events: rows, nextAfter: rows.at(-1)?.seq ?? after };
    if (given !== undefined) {
      throw new Refusal('gone', `Events up to ${floor} have passed their retention.`, { resumeAfter: floor });
    }
    after = floor;
  }
}

/** Watches accounts for new events, whichever process publishes them. All who wait on one share each look at it. */
export class FeedWatch {
  readonly #nextLooks = new Map<string, Promise<Account | undefined>>();

  constructor(private readonly parts: { recent: { accounts: RecentReads<Account> }; background: Background }) {}

  /** Returns once a read of the feed has something to tell, the time is up, the caller has left or we are stopping. */
  async waitForEvent(account: Account, after: number | undefined, ms: number, callerLeft: AbortSignal): Promise<void> {
    const deadline = performance.now() + ms;
    const hasNothingNew = (seen: Account | undefined) =>
      seen?._id === account._id && seen.lastSeq <= (after ?? seen.floor);
    if (!hasNothingNew(account)) return;
    // What the caller's account was read from may be older than a publish that the caller knows of.
    let latest = await this.parts.recent.accounts.read(account.id);
    while (hasNothingNew(latest) && performance.now() < deadline && !callerLeft.aborted) {
      latest = await this.#nextLook(account.id);
    }
  }

  #nextLook(id: string): Promise<Account | undefined> {
    const { recent, background } = this.parts;
    const look =
      this.#nextLooks.get(id) ??
      background
        .pause(LOOK_EVERY_MS)
        .then((carryOn) => (carryOn ? recent.accounts.get(id) : undefined))
        .finally(() => this.#nextLooks.delete(id));
    this.#nextLooks.set(id, look);
    return look;
  }
}
