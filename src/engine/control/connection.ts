import type { Endpoint } from '../../model/endpoint.ts';
import { addressSettings } from '../../model/endpoint-settings.ts';
import type { AccountKey } from '../../model/ids.ts';
import { found } from '../../model/refusal.ts';
import type { Tx } from '../../store/transaction.ts';
import type { Engine } from '../engine.ts';
import type { Once } from '../once.ts';
import { type AddressFields, adjust, findAddress, urlTaken } from './addresses.ts';
import { type Change, change } from './change.ts';
import { admit, insertEndpoint, removeAndReport, urlFields } from './endpoints.ts';
import { type Actor, pause, resumeAndReport } from './pause.ts';
import { bringRetriesForward } from './retries.ts';
import { type Rotation, revealSecret, rotate } from './secrets.ts';

export interface ConnectionFields extends AddressFields {
  webhook_url?: string;
  status?: 'active' | 'paused';
}

export interface ConnectionView {
  address: Endpoint;
  secret: string | undefined;
}

const viewOf = (engine: Engine, address: Endpoint): ConnectionView => ({
  address,
  secret: revealSecret(engine, address),
});

export async function findConnection(engine: Engine, account: AccountKey, tx?: Tx): Promise<ConnectionView> {
  return viewOf(engine, found(await engine.store.endpoints.findConnection(account, tx), 'connection'));
}

async function pointAt(made: Change, current: Endpoint | null, url: string, given: AddressFields): Promise<Endpoint> {
  if (url === current?.url) return current;
  if ((await findAddress(made, url))?.kind === 'address') throw urlTaken();
  if (current) return made.revise(current, urlFields(current, url, false));
  return insertEndpoint(made, 'connection', addressSettings(url, given.retry_schedule), {
    secret: given.webhook_secret,
  });
}

/** With `create`, makes the connection if there is none. */
export async function setConnection(
  engine: Engine,
  account: AccountKey,
  given: ConnectionFields,
  by: Actor,
  create: boolean,
) {
  if (!create) await findConnection(engine, account);
  if (given.webhook_url !== undefined) await admit(engine, given.webhook_url, 'webhook_url');

  return change(engine, account, { reroutes: true }, async (made) => {
    const current = await engine.store.endpoints.findConnection(account, made.tx);
    const url = found(create || current ? (given.webhook_url ?? current?.url) : undefined, 'connection');
    let address = await adjust(made, await pointAt(made, current, url, given), given);
    if (current) address = await bringRetriesForward(made, current, address);
    if (given.status === 'paused') address = await pause(made, address, by);
    if (given.status !== 'active') return { ...viewOf(engine, address), resumed: false, dropped: 0 };
    const { endpoint, ...report } = await resumeAndReport(made, address, by, 'now');
    return { ...viewOf(engine, endpoint), ...report };
  });
}

export const deleteConnection = (engine: Engine, account: AccountKey) =>
  change(engine, account, { reroutes: true }, async (made) =>
    removeAndReport(made, (await findConnection(engine, account, made.tx)).address),
  );

export const rotateConnection = (engine: Engine, account: AccountKey, rotation: Rotation, once?: Once) =>
  change(engine, account, { once }, async (made) => {
    const { address } = await findConnection(engine, account, made.tx);
    return viewOf(engine, await rotate(made, address, rotation));
  });
