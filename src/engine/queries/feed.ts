import { type Account, startOf } from '../../model/account.ts';
import type { AccountKey } from '../../model/ids.ts';
import { orLate } from '../../model/or-late.ts';
import { found, Refusal } from '../../model/refusal.ts';
import type { Store } from '../../store/store.ts';
import type { NewsFeed } from '../news.ts';
import type { Background } from '../support/background.ts';

/** A reader that starts at 0 has read nothing that could have been lost. */
const gapAt = ({ gaps = [] }: Account, seq: number) =>
  gaps.findLast(({ after, through }) => seq > 0 && after <= seq && seq < through);

/** An account's events after a seq, oldest first and with none missing. */
export async function readFeed({ store }: { store: Store }, key: AccountKey, given: number | undefined, limit: number) {
  const accountNow = async () => found(await store.accounts.find(key), 'account');
  let after = given ?? (await accountNow()).floor;
  for (;;) {
    const { rows } = await store.events.after(key, after, limit);
    // Retention raises the floor as it deletes, so a floor read afterwards shows any gap in these rows.
    const account = await accountNow();
    const { floor, gaps = [] } = account;
    const gap = gapAt(account, after);
    if (after >= floor && !gap) {
      // A page ends at a restore's gap, so that the next call is told of it.
      const end = gaps.find((each) => each.after > after)?.after ?? Number.POSITIVE_INFINITY;
      const events = rows.filter(({ seq }) => seq <= end);
      return { events, nextAfter: events.at(-1)?.seq ?? after };
    }
    const resumeAfter = Math.max(floor, gap?.through ?? 0);
    if (given !== undefined) {
      const message = gap
        ? `The database was restored from a backup. Events after ${gap.after} were lost, and come under new numbers if they are published again.`
        : `Events up to ${floor} have passed their retention.`;
      throw new Refusal('gone', message, { resumeAfter });
    }
    after = resumeAfter;
  }
}

/** Watches accounts for new events, whichever process publishes them. */
export class FeedWatch {
  readonly #waiting = new Map<string, Set<() => void>>();

  constructor(private readonly parts: { store: Store; news: NewsFeed; background: Background }) {
    const wake = (account: string) => {
      for (const each of this.#waiting.get(account) ?? []) each();
    };
    parts.news.on('news', ({ published = [] }) => {
      for (const { account } of published) wake(account);
    });
    parts.news.on('changed', (table, id) => table === 'accounts' && wake(id));
    parts.news.on('gap', () => {
      for (const account of this.#waiting.keys()) wake(account);
    });
  }

  /** Returns once a read of the feed has something to tell, the time is up, the caller has left or we are stopping. */
  async waitForEvent({ _id }: Account, after: number | undefined, ms: number, callerLeft: AbortSignal): Promise<void> {
    const { store, background } = this.parts;
    const deadline = performance.now() + ms;
    const waiting = this.#waiting.get(_id) ?? new Set();
    let stop = () => {};
    const wake = () => stop();
    this.#waiting.set(_id, waiting.add(wake));
    const signals = [callerLeft, background.stopping];
    for (const signal of signals) signal.addEventListener('abort', wake);
    try {
      while (performance.now() < deadline && !signals.some(({ aborted }) => aborted)) {
        // Before the read, so that news which comes during it is not missed.
        const woken = new Promise<void>((resolve) => {
          stop = resolve;
        });
        const [tail] = await store.tails.read([_id]);
        if (!tail || tail.account.lastSeq > ((after ?? tail.account.floor) || startOf(tail.account))) return;
        await orLate(woken, deadline - performance.now());
      }
    } finally {
      stop();
      for (const signal of signals) signal.removeEventListener('abort', wake);
      if (waiting.delete(wake) && waiting.size === 0) this.#waiting.delete(_id);
    }
  }
}
