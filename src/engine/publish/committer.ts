import { LRUCache } from 'lru-cache';
import type { Account } from '../../model/account.ts';
import { clock } from '../../model/clock.ts';
import type { AccountKey } from '../../model/ids.ts';
import { byId } from '../../model/lists.ts';
import { found, Refusal } from '../../model/refusal.ts';
import { isDuplicateKey, isWriteConflict } from '../../store/errors.ts';
import type { Store } from '../../store/store.ts';
import type { Tx } from '../../store/transaction.ts';
import type { Hints } from '../hints.ts';
import type { Meter } from '../meter.ts';
import { Batcher } from '../support/batcher.ts';
import { commitTogether } from '../support/commit-together.ts';
import type { Vault } from '../vault.ts';
import { type Answer, type Call, Commit } from './commit.ts';
import { Routers, type Routes, type Routing } from './routers.ts';

const MOST_SHARED_ROWS = 400;
const ROW_BYTES = 8192;
/** An account that has aborted a shared transaction is likely to do so again. */
const APART_MS = 10_000;

export interface CommitterDependencies {
  store: Store;
  vault: Vault;
  hints: Hints;
  meter: Meter;
}

/** One account's calls, routed. */
interface Group {
  account: AccountKey;
  routing: Routing;
  calls: Call[];
  routes: Routes[];
}

interface Committed {
  commit: Commit;
  routing: Routing;
  results: (Answer[] | Refusal)[];
}

function rowsOf({ calls, routes }: Group): number {
  const recipients = routes.flatMap((each) =>
    each.flatMap((route) => (route instanceof Refusal ? [] : route.recipients)),
  );
  const events = calls.flatMap((call) => call.events);
  const segments = new Set(recipients.map(({ endpoint }) => endpoint._id)).size + recipients.length / 100;
  return segments + events.reduce((sum, { data }) => sum + 1 + data.length / ROW_BYTES, 0);
}

/**
 * Stores events. The usual commit shares its transaction with other accounts, and takes each idempotency key to be new.
 * If anything about it is unusual, the account gets a transaction of its own, which locks first and reads all it needs.
 */
export class Committer {
  readonly routers: Routers;
  readonly #apart = new LRUCache<AccountKey, true>({ max: 10_000, ttl: APART_MS });
  readonly #shared = new Batcher<Group, Committed | undefined>({
    accountOf: ({ account }) => account,
    weightOf: rowsOf,
    maxWeight: MOST_SHARED_ROWS,
    run: (groups) =>
      commitTogether(this.parts.store, groups, {
        accountOf: ({ account }) => account,
        write: (some, tx) => this.#writeShared(some, tx),
        retriesConflicts: false,
      }),
  });

  constructor(private readonly parts: CommitterDependencies) {
    this.routers = new Routers(parts.store);
  }

  /** Never call it twice at once for one account. */
  async commit(account: Account, calls: Call[]): Promise<Committed['results']> {
    const { store, hints, meter } = this.parts;
    const group = await this.#route(account, calls);
    const shared = this.#apart.has(account._id) ? undefined : await this.#tryShared(group);
    const { commit, routing, results } = shared ?? (await store.transaction((tx) => this.#writeApart(group, tx)));

    meter.published.inc(commit.events.length);
    const endpoints = new Set(commit.segments.map(({ endpoint }) => endpoint));
    hints.send([...endpoints].flatMap((id) => routing.hints.get(id) ?? []));
    return results;
  }

  async #route(account: Account, calls: Call[], tx?: Tx): Promise<Group> {
    const routing = await this.routers.of(account, tx);
    const routes: Routes[] = [];
    for (const call of calls) routes.push(await this.routers.route(account._id, routing, call));
    return { account: account._id, routing, calls, routes };
  }

  async #tryShared(group: Group): Promise<Committed | undefined> {
    try {
      return await this.#shared.add(group);
    } catch (error) {
      if (!isDuplicateKey(error) && !isWriteConflict(error)) throw error;
      this.#apart.set(group.account, true);
      return undefined;
    }
  }

  /** The accounts are read and then written in one transaction, so any write to one of them in between is a conflict. */
  async #writeShared(groups: Group[], tx: Tx): Promise<(Committed | undefined)[]> {
    const { store } = this.parts;
    const now = clock.date();
    const keys = groups.map(({ account }) => account);
    const accounts = byId(await store.accounts.table.withIds(keys, { session: tx }));
    const all = groups.map((group) => {
      const account = accounts.get(group.account);
      if (!account || account.deletedAt || account.routesVersion !== group.routing.version) return undefined;
      const committed = add(group, new Commit(this.parts, account, now));
      // What is refused now may be the repeat of a call that was accepted.
      return committed.results.flat().some((result) => result instanceof Refusal) ? undefined : committed;
    });
    await this.#write(
      all.flatMap((each) => each?.commit ?? []),
      now,
      tx,
    );
    return all;
  }

  async #writeApart({ account: key, calls }: Group, tx: Tx): Promise<Committed> {
    const account = found(await this.parts.store.accounts.lock(key, tx), 'account');
    const now = clock.date();
    const commit = new Commit(this.parts, account, now);
    const group = await this.#route(account, calls, tx);
    await commit.recall(calls, tx);
    const committed = add(group, commit);
    await this.#write([commit], now, tx);
    return committed;
  }

  #write(commits: Commit[], now: Date, tx: Tx): Promise<void> {
    const { accounts, writeAll } = this.parts.store;
    const counts = new Map(commits.map(({ account, events }) => [account._id, events.length]));
    // Grouped by collection, since MongoDB inserts neighbours together.
    const insertions = commits.flatMap((commit) => commit.writes());
    insertions.sort((one, other) => Number(one.namespace > other.namespace) - Number(one.namespace < other.namespace));
    return writeAll([...accounts.countingEvents(counts, now), ...insertions], tx);
  }
}

const add = ({ routing, calls, routes }: Group, commit: Commit): Committed => ({
  commit,
  routing,
  results: calls.map((call, index) => commit.add(call, routes[index] ?? [])),
});
