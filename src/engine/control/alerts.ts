import { randomUUID } from 'node:crypto';
import { MAX_ALERTS } from '../../model/account.ts';
import type { Alert } from '../../model/alert.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import type { AccountKey } from '../../model/ids.ts';
import { conflict, found, invalid, Refusal } from '../../model/refusal.ts';
import type { Subscription } from '../../model/subscription.ts';
import type { Tx } from '../../store/transaction.ts';
import type { Engine } from '../engine.ts';
import { firstAnswer, type Once } from '../once.ts';
import { type AddressFields, addressAt, adjust, leaveAddress } from './addresses.ts';
import { type Change, change } from './change.ts';
import { admit } from './endpoints.ts';
import { type Actor, resume } from './pause.ts';
import { bringRetriesForward } from './retries.ts';
import { type Rotation, revealSecret, rotate } from './secrets.ts';
import { countDropped } from './waiting.ts';

export interface AlertFields extends AddressFields, Partial<Subscription> {
  name?: string;
  channel?: 'page' | 'webhook';
  webhook_url?: string | null;
  status?: 'active' | 'paused';
}

export interface AlertView {
  alert: Alert;
  address: Endpoint | undefined;
  secret: string | undefined;
}

export const viewOf = (engine: Engine, alert: Alert, address: Endpoint | undefined): AlertView => ({
  alert,
  address,
  secret: address && revealSecret(engine, address),
});

export async function findAlert(engine: Engine, account: AccountKey, id: string, tx?: Tx): Promise<AlertView> {
  const alert = found(await engine.store.alerts.find(account, id, tx), 'alert');
  const address = alert.endpoint ? await engine.store.endpoints.find(account, alert.endpoint, tx) : undefined;
  return viewOf(engine, alert, address ?? undefined);
}

export function addressOf({ address }: AlertView): Endpoint {
  if (!address) throw conflict('This alert stays on the page. Give it a webhook first.');
  return address;
}

/** The URL that the alert is to be sent to after these fields are applied, if any. */
function urlAfter(given: AlertFields, current?: Endpoint): string | undefined {
  if ((given.channel ?? (current ? 'webhook' : 'page')) === 'page') {
    const stray = (['webhook_url', 'webhook_secret', 'retry_schedule'] as const).find((name) => given[name]);
    if (stray) throw invalid(stray, 'needs "channel": "webhook"');
    return undefined;
  }
  const url = given.webhook_url === undefined ? current?.url : given.webhook_url;
  if (typeof url !== 'string') throw invalid('webhook_url', 'is required when the channel is webhook');
  return url;
}

export async function createAlert(
  engine: Engine,
  account: AccountKey,
  given: AlertFields & { name: string },
  once?: Once,
) {
  const first = await firstAnswer<AlertView>(engine, account, once);
  if (first) return first;
  const url = urlAfter(given);
  if (url !== undefined) await admit(engine, url, 'webhook_url');

  return change(engine, account, { reroutes: true, onlyAdds: true, once }, async (made) => {
    const { alerts } = engine.store;
    if ((await alerts.count(account, made.tx)) >= MAX_ALERTS)
      throw conflict(`An account has at most ${MAX_ALERTS} alerts.`);
    const address = url === undefined ? undefined : await addressAt(made, url, given);
    const { name, events = null, filter = null } = given;
    const endpoint = address?._id ?? null;
    const alert: Alert = {
      _id: randomUUID(),
      account,
      name,
      events,
      filter,
      endpoint,
      paused: false,
      createdAt: new Date(),
    };
    await alerts.save(alert, made.tx);
    return viewOf(engine, alert, address);
  });
}

async function nextAddress(made: Change, current: Endpoint | undefined, given: AlertFields, by: Actor) {
  const url = urlAfter(given, current);
  if (current && url === current.url) return bringRetriesForward(made, current, await adjust(made, current, given));
  if (current?.pausedReason === 'operator' && by !== 'operator') {
    throw new Refusal('forbidden', "The operator paused this alert's address, and leaving it would lift that pause.");
  }
  return url === undefined ? undefined : addressAt(made, url, given, current);
}

export async function changeAlert(engine: Engine, account: AccountKey, id: string, given: AlertFields, by: Actor) {
  const current = await findAlert(engine, account, id);
  const url = urlAfter(given, current.address);
  if (url !== undefined && url !== current.address?.url) await admit(engine, url, 'webhook_url');

  return change(engine, account, { reroutes: true }, async (made) => {
    const before = await findAlert(engine, account, id, made.tx);
    let address = await nextAddress(made, before.address, given, by);
    const { name, events, filter } = { ...before.alert, ...given };
    const paused = given.status ? given.status === 'paused' : before.alert.paused;
    const alert = { ...before.alert, name, events, filter, paused, endpoint: address?._id ?? null };
    await engine.store.alerts.save(alert, made.tx);
    const dropped = before.address && !address ? await countDropped(made, before.address, id) : 0;
    if (before.address && before.address._id !== address?._id) await leaveAddress(made, alert, before.address, address);
    if (address && given.status === 'active') address = await resume(made, address, by, 'stopped');
    return { ...viewOf(engine, alert, address), dropped };
  });
}

export const deleteAlert = (engine: Engine, account: AccountKey, id: string) =>
  change(engine, account, { reroutes: true }, async (made) => {
    const { alerts, endpoints } = engine.store;
    const { alert, address } = await findAlert(engine, account, id, made.tx);
    await alerts.remove(account, id, made.tx);
    const leave = async (left: Endpoint | null | undefined) => {
      if (!left) return 0;
      const dropped = await countDropped(made, left, id);
      await leaveAddress(made, alert, left);
      return dropped;
    };
    const dropped = await leave(address);
    return { dropped, droppedFromConnection: await leave(await endpoints.findConnection(account, made.tx)) };
  });

export const rotateAlert = (engine: Engine, account: AccountKey, id: string, rotation: Rotation, once?: Once) =>
  change(engine, account, { once }, async (made) => {
    const view = await findAlert(engine, account, id, made.tx);
    return viewOf(engine, view.alert, await rotate(made, addressOf(view), rotation));
  });
