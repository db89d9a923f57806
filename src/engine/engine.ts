import type { Logger } from 'pino';
import type { Account, ApiKey } from '../model/account.ts';
import type { Endpoint } from '../model/endpoint.ts';
import type { EndpointDefaults } from '../model/endpoint-settings.ts';
import type { Store } from '../store/store.ts';
import type { Guard } from '../wire/guard.ts';
import type { HttpSender } from '../wire/http-sender.ts';
import { Traffic } from './attempt/traffic.ts';
import { Drains } from './drain/drains.ts';
import { Scribe } from './drain/scribe.ts';
import { Freshness } from './freshness.ts';
import { Meter } from './meter.ts';
import { NoticeRelay } from './notices.ts';
import { Publisher } from './publish/publisher.ts';
import type { Scheduler } from './scheduler.ts';
import { Background } from './support/background.ts';
import { RecentReads } from './support/recent-reads.ts';
import { Turns } from './support/turns.ts';
import type { Vault } from './vault.ts';
import { Waker } from './waker.ts';

export interface EngineSettings {
  brand: string;
  retentionMs: number;
  endpointDefaults: EndpointDefaults;
}

interface Dependencies {
  store: Store;
  scheduler: Scheduler;
  vault: Vault;
  guard: Guard;
  sender: HttpSender;
  settings: EngineSettings;
  log: Logger;
}

/** What every engine function takes first: the outside world, and the state of this process. */
export interface Engine extends Dependencies {
  freshness: Freshness;
  recent: {
    endpoints: RecentReads<Endpoint>;
    accounts: RecentReads<Account>;
    keys: RecentReads<ApiKey>;
    hasCustomers: RecentReads<boolean>;
  };
  /** Keeps this process's transactions on one account from aborting each other. */
  accountTurns: Turns;
  background: Background;
  publisher: Publisher;
  waker: Waker;
  drains: Drains;
  scribe: Scribe;
  traffic: Traffic;
  notices: NoticeRelay;
  meter: Meter;
}

const by = <Row>(rows: Row[], key: (row: Row) => string) => new Map(rows.map((row) => [key(row), row]));

export function createEngine(dependencies: Dependencies): Engine {
  const { store, log } = dependencies;
  const freshness = new Freshness(store);
  const engine = {
    ...dependencies,
    freshness,
    recent: {
      endpoints: new RecentReads(freshness, async (ids) =>
        by(await store.endpoints.acrossAccounts.withIds(ids), (row) => row._id),
      ),
      accounts: new RecentReads(freshness, async (ids) => by(await store.accounts.withIds(ids), (row) => row.id)),
      keys: new RecentReads(freshness, async (hashes) => by(await store.keys.withHashes(hashes), (row) => row.hash)),
      hasCustomers: new RecentReads(freshness, async () => new Map([['', await store.installations.hasCustomers()]])),
    },
    accountTurns: new Turns(),
    background: new Background(log),
    scribe: new Scribe(store),
    traffic: new Traffic(),
    meter: new Meter(store),
  } as Engine;
  engine.publisher = new Publisher(engine);
  engine.waker = new Waker(engine);
  engine.drains = new Drains(engine);
  engine.notices = new NoticeRelay(engine);
  return engine;
}
