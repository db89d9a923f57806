import { randomBytes } from 'node:crypto';
import type { Scheme } from '../receiver/receiver.ts';
import type { Rig } from '../rig.ts';
import { range } from '../support/lists.ts';
import type { Contender, Settings } from './contender.ts';

export const TYPE_FOR_ALL = 'bench.all';

export interface Endpoint {
  account: string;
  id: string;
  /** Its path at the receiver. */
  path: string;
  /** The event type to which it alone subscribes. */
  type: string;
  lastEventAt?: number;
}

/** Endpoints of one contender, all set up alike. */
export interface Audience {
  label: string;
  contender: Contender;
  accountPrefix: string;
  /** Those that events go to in turn. */
  endpoints: Endpoint[];
  /** Those that an event for all goes to. */
  subscribers: Endpoint[];
  ordered: boolean;
  /** Counts events, which go to each endpoint in turn. */
  turn: number;
}

export const FAST: Settings = { workflow_per: 'failure' };

export interface Plan {
  settings?: Settings;
  size?: number;
  accountEach?: boolean;
  scheme?: Scheme;
  /** The receiver treats all their requests so, and keeps them out of the ledger. */
  always?: 200 | 503 | 'hang';
  /** Keeps it apart from another audience of the same plan. */
  purpose?: string;
}

/** Made once for each contender and plan, and then reused. */
export async function audienceOf(rig: Rig, starting: Promise<Contender>, plan: Plan = {}): Promise<Audience> {
  const contender = await starting;
  return rig.shared(`${contender.accountPrefix} ${JSON.stringify(plan)}`, () => create(rig, contender, plan));
}

async function create({ options, receiver }: Rig, contender: Contender, plan: Plan): Promise<Audience> {
  const { settings = {}, size = options.few, accountEach, scheme, always } = plan;
  const accountPrefix = `${contender.accountPrefix}-${randomBytes(4).toString('hex')}`;
  const planned = range(size).map((index) => ({
    account: `${accountPrefix}-${accountEach ? index : 0}`,
    path: `/${accountPrefix}/${index}`,
    type: `bench.${index}`,
  }));
  const ids = await contender.addEndpoints(
    planned.map(({ account, path, type }) => ({
      account,
      url: always ? receiver.urlAnswering(always, type) : receiver.urlOf(path, scheme),
      events: [type, TYPE_FOR_ALL],
    })),
    { ...settings, secret: receiver.secretOf(`/${accountPrefix}`) },
  );
  const endpoints = planned.map((endpoint, index) => ({ ...endpoint, id: ids[index] as string }));
  const ordered = contender.keepsOrder(settings);
  return { label: contender.name, contender, accountPrefix, endpoints, subscribers: endpoints, ordered, turn: 0 };
}
