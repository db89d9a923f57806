import type { Account } from '../../model/account.ts';
import type { Receipt } from '../../model/event.ts';
import type { AccountKey } from '../../model/ids.ts';
import { found, type Refusal } from '../../model/refusal.ts';
import { type Route, Router } from '../../model/routing.ts';
import type { Run } from '../../model/run.ts';
import { isDuplicateKey, Superseded, type Tx } from '../../store/transaction.ts';
import type { Engine } from '../engine.ts';
import { Commit } from './commit.ts';
import type { Call } from './publisher.ts';

type Routed = (Route | Refusal)[];

/**
 * Writes one account's events. It remembers the account as its last commit left it, so that the usual commit
 * reads nothing: one conditional write checks the memory, and if that is out of date the next try takes the lock.
 */
export class Committer {
  #account: Account | undefined;
  #routing: { version: number; router: Router; routed: WeakMap<Call, Routed> } | undefined;
  /** The last position queued for each endpoint, while no one else has written to the account. */
  readonly #tails = new Map<string, number>();

  constructor(
    private readonly engine: Engine,
    private readonly key: AccountKey,
  ) {}

  get fanOut(): number {
    return Math.max(1, this.#routing?.router.size ?? 1);
  }

  async commit(calls: Call[]): Promise<(Receipt[] | Refusal)[]> {
    const startedAt = performance.now();
    const remembered = this.#account !== undefined;
    const write = () => this.engine.store.transaction((tx) => this.#write(calls, tx));
    const { commit, results } = await write().catch((error) => {
      if (remembered && (error instanceof Superseded || isDuplicateKey(error))) return write();
      throw error;
    });
    this.#account = commit.account;
    this.engine.meter.published.inc(commit.events.length);
    this.#announce(commit, startedAt);
    return results;
  }

  async #write(calls: Call[], tx: Tx) {
    const { store } = this.engine;
    const remembered = this.#account;
    this.#account = undefined;
    if (!remembered) this.#tails.clear();
    const account = remembered ?? found(await store.accounts.lock(this.key, tx), 'account');

    const routes = await this.#route(account, calls, tx);
    const commit = new Commit(this.engine, account);
    await commit.recall(calls, tx);
    const results = calls.map((call, index) => commit.add(call, routes[index] ?? []));
    await store.writeAll(commit.writes(), tx);
    return { commit, results };
  }

  async #route(account: Account, calls: Call[], tx: Tx): Promise<Routed[]> {
    const { store } = this.engine;
    if (this.#routing?.version !== account.routesVersion) {
      const router = new Router(await store.endpoints.routable(this.key, tx), await store.alerts.all(this.key, tx));
      this.#routing = { version: account.routesVersion, router, routed: new WeakMap() };
    }
    const { router, routed } = this.#routing;
    const named = calls.flatMap(({ events }) => events.flatMap((event) => event.endpoint_id ?? []));
    const unknown = [...new Set(named)].filter((id) => !router.knows(id));
    if (unknown.length > 0) {
      for (const endpoint of await store.endpoints.withIds(this.key, unknown))
        if (endpoint.deletedAt) router.learn(endpoint);
    }

    for (const call of calls.filter((each) => !routed.has(each))) {
      const routes = await router.routeCall(call.events, call.batch);
      routed.set(call, Array.isArray(routes) ? routes : call.events.map(() => routes));
    }
    return calls.map((call) => routed.get(call) ?? []);
  }

  /** Hands the new runs to drains in this process, which saves them two reads, and wakes the other endpoints. */
  #announce({ runs, events }: Commit, startedAt: number): void {
    const eventsBySeq = new Map(events.map((event) => [event.seq, event]));
    const offer = (run: Run) => {
      const follows = this.#tails.get(run.endpoint);
      this.#tails.set(run.endpoint, run.entries.at(-1)?.position ?? 0);
      return this.engine.drains.of(run.endpoint)?.offer({ run, events: eventsBySeq, follows, startedAt });
    };
    for (const run of runs) if (!offer(run)) this.engine.waker.wake(run.endpoint);
  }
}
