import { LRUCache } from 'lru-cache';
import type { Account } from '../../model/account.ts';
import type { NewEvent } from '../../model/event.ts';
import { sendsFromMemory } from '../../model/fast-path.ts';
import type { AccountKey } from '../../model/ids.ts';
import { groupBy } from '../../model/lists.ts';
import type { Refusal } from '../../model/refusal.ts';
import { type Route, Router } from '../../model/routing.ts';
import type { Store } from '../../store/store.ts';
import type { Tx } from '../../store/transaction.ts';
import { Batcher } from '../support/batcher.ts';

export type Routes = (Route | Refusal)[];
type Version = Pick<Account, '_id' | 'routesVersion'>;
type Routable = { events: NewEvent[]; batch: boolean };

/** One version of who gets an account's events. */
export interface Routing {
  version: number;
  router: Router;
  /** The endpoints whose owners want the new events with the news. */
  sendsFromMemory: Set<string>;
  /** Filters can take long, so a commit that is tried again does not run them again. */
  routed: WeakMap<Routable, Routes>;
}

/** Keeps the routing of the accounts that have published lately. A commit under an outdated one fails. */
export class Routers {
  readonly #kept = new LRUCache<AccountKey, Routing>({
    maxSize: 200_000,
    sizeCalculation: ({ router }) => router.size + 4,
  });
  readonly #loads = new Batcher<Version, Routing>({ run: (accounts) => this.#load(accounts), maxWeight: 100 });

  constructor(private readonly store: Store) {}

  /** How many queues one event of the account may go to, as far as is known. */
  fanOut(account: AccountKey): number {
    return Math.max(1, this.#kept.peek(account)?.router.size ?? 1);
  }

  /** At least as new as `account`, which must have been read first. */
  async of(account: Version, tx?: Tx): Promise<Routing> {
    const kept = this.#kept.get(account._id);
    if (kept && kept.version >= account.routesVersion) return kept;
    const routing = tx ? ((await this.#load([account], tx))[0] as Routing) : await this.#loads.add(account);
    this.#kept.set(account._id, routing);
    return routing;
  }

  async route(account: AccountKey, { router, routed }: Routing, call: Routable): Promise<Routes> {
    const known = routed.get(call);
    if (known) return known;
    const unknown = new Set(
      call.events.flatMap(({ endpoint_id: id }) => (id === undefined || router.knows(id) ? [] : id)),
    );
    if (unknown.size > 0) {
      for (const endpoint of await this.store.endpoints.withIds(account, [...unknown]))
        if (endpoint.deletedAt) router.learn(endpoint);
    }
    const result = await router.routeCall(call.events, call.batch);
    const routes = Array.isArray(result) ? result : call.events.map(() => result);
    routed.set(call, routes);
    return routes;
  }

  async #load(accounts: Version[], tx?: Tx): Promise<Routing[]> {
    const keys = accounts.map(({ _id }) => _id);
    const endpointsByAccount = groupBy(await this.store.routing.endpointsOf(keys, tx), ({ account }) => account);
    const alertsByAccount = groupBy(await this.store.routing.alertsOf(keys, tx), ({ account }) => account);
    return accounts.map(({ _id, routesVersion }) => {
      const endpoints = endpointsByAccount.get(_id) ?? [];
      const alerts = alertsByAccount.get(_id) ?? [];
      const fast = new Set(endpoints.filter(sendsFromMemory).map(({ _id }) => _id));
      return {
        version: routesVersion,
        router: new Router(endpoints, alerts),
        sendsFromMemory: fast,
        routed: new WeakMap(),
      };
    });
  }
}
