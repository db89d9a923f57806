import { randomBytes } from 'node:crypto';
import pMap from 'p-map';
import { RETRIES, RETRY_WAIT_SECONDS } from '../baselines/settings.ts';
import type { Scheme } from '../receiver/receiver.ts';
import type { Rig } from '../rig.ts';
import { range } from '../support/lists.ts';
import type { Contender } from './contender.ts';

export const TYPE_FOR_ALL = 'bench.all';

export interface Endpoint {
  account: string;
  id: string;
  /** Its path at the receiver. */
  path: string;
  /** The event type to which it alone subscribes. */
  type: string;
}

/** Endpoints of one contender, all set up alike. */
export interface Audience {
  label: string;
  contender: Contender;
  accountPrefix: string;
  endpoints: Endpoint[];
  ordered: boolean;
  /** Counts events, which go to each endpoint in turn. */
  turn: number;
}

/** Postrider's endpoint fields. The baselines have none to choose. */
export interface Settings {
  workflow_per?: 'failure';
  ordered?: false;
  format?: 'batch';
}

export const FAST: Settings = { workflow_per: 'failure' };

export interface Plan {
  settings?: Settings;
  size?: number;
  accountEach?: boolean;
  scheme?: Scheme;
  /** Keeps it apart from another audience of the same plan. */
  purpose?: string;
}

/** Made once for each contender and plan, and then reused. */
export async function audienceOf(rig: Rig, starting: Promise<Contender>, plan: Plan = {}): Promise<Audience> {
  const contender = await starting;
  return rig.shared(`${contender.accountPrefix} ${JSON.stringify(plan)}`, () => create(rig, contender, plan));
}

/** The first `size` endpoints. The others stay idle. */
export const partOf = (audience: Audience, size: number): Audience => ({
  ...audience,
  endpoints: audience.endpoints.slice(0, size),
});

async function create(rig: Rig, contender: Contender, plan: Plan): Promise<Audience> {
  const { settings = {}, size = rig.options.few, accountEach, scheme } = plan;
  const { api } = contender;
  const accountPrefix = `${contender.accountPrefix}-${randomBytes(4).toString('hex')}`;
  const accountAt = (index: number) => `${accountPrefix}-${accountEach ? index : 0}`;
  const accounts = new Set(range(size).map(accountAt));
  await pMap(accounts, (account) => api.call('PUT', `/v1/accounts/${account}`, { body: {} }), { concurrency: 8 });

  async function createEndpoint(index: number): Promise<Endpoint> {
    const account = accountAt(index);
    const path = `/${accountPrefix}/${index}`;
    const type = `bench.${index}`;
    const body = {
      url: rig.receiver.urlOf(path, scheme),
      secret: rig.receiver.secretOf(path),
      events: [type, TYPE_FOR_ALL],
      retry_schedule: range(RETRIES).map(() => RETRY_WAIT_SECONDS),
      ...settings,
    };
    const { id } = await api.call<{ id: string }>('POST', '/v1/webhook_endpoints', { account, body });
    return { account, id, path, type };
  }

  const endpoints = await pMap(range(size), createEndpoint, { concurrency: 4 });
  await contender.created(accountPrefix, size);
  const chosen = Object.entries(settings).map(([field, value]) => `, \`${field}: ${value}\``);
  const ordered = contender.keepsOrder && settings.ordered !== false;
  return { label: contender.name + chosen.join(''), contender, accountPrefix, endpoints, ordered, turn: 0 };
}
