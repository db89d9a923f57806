import { isDeepStrictEqual } from 'node:util';
import type { Alert } from '../../model/alert.ts';
import { ended } from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import { addressSettings } from '../../model/endpoint-settings.ts';
import { conflict } from '../../model/refusal.ts';
import { RunBuilder } from '../../model/run.ts';
import { parseDestination } from '../../wire/guard.ts';
import type { Change } from './change.ts';
import { insertEndpoint, remove } from './endpoints.ts';
import { revealSecret, secretFields } from './secrets.ts';

/** What the alerts with one URL share. */
export interface AddressFields {
  webhook_secret?: string | undefined;
  retry_schedule?: number[] | undefined;
}

export const urlTaken = () =>
  conflict('The connection and an alert cannot have the same URL: the receiver could not tell their secrets apart.');

/** The address that gets this URL's requests, however the two are spelled. */
export async function findAddress({ engine, account, tx }: Change, url: string): Promise<Endpoint | undefined> {
  const wanted = parseDestination(url);
  const addresses = await engine.store.endpoints.addresses(account._id, tx);
  return addresses.find((address) => isDeepStrictEqual(parseDestination(address.url), wanted));
}

/** Those of the given fields that differ from the address's own. */
function differences({ engine }: Change, address: Endpoint, given: AddressFields): Partial<Endpoint> {
  const { webhook_secret: secret, retry_schedule } = given;
  return {
    ...(secret !== undefined && secret !== revealSecret(engine, address) && secretFields(engine, 'sha256', secret)),
    ...(retry_schedule && !isDeepStrictEqual(retry_schedule, address.retry_schedule) && { retry_schedule }),
  };
}

export async function adjust(made: Change, address: Endpoint, given: AddressFields): Promise<Endpoint> {
  const fields = differences(made, address, given);
  return Object.keys(fields).length > 0 ? made.revise(address, fields) : address;
}

/** Joins the address with this URL, or makes one. A new one takes what was not given from the alert's last. */
export async function addressAt(
  made: Change,
  url: string,
  given: AddressFields,
  previous?: Endpoint,
): Promise<Endpoint> {
  const { engine, account, tx } = made;
  const existing = await findAddress(made, url);
  if (existing?.kind === 'connection') throw urlTaken();
  if (existing) {
    if (Object.keys(differences(made, existing, given)).length === 0) return existing;
    throw conflict(
      'Another alert is sent to this URL with a different secret or schedule, and alerts with one URL share both.',
    );
  }
  // A secret that other alerts still use stays with their receiver.
  const alone = previous && (await engine.store.alerts.count(account._id, tx, previous._id)) === 1;
  const secret = given.webhook_secret ?? (alone ? revealSecret(engine, previous) : undefined);
  const settings = addressSettings(url, given.retry_schedule ?? previous?.retry_schedule);
  return insertEndpoint(made, 'address', settings, { secret });
}

/** Puts the alert's unsent events at the back of the new address's queue, past any cut-off that it has. */
async function takeAlong(made: Change, alert: Alert, from: Endpoint, to: Endpoint): Promise<void> {
  const { accounts, deliveries, events, queue, writeAll } = made.engine.store;
  const { account, tx } = made;
  let lastPosition = account.lastPosition;
  const unfinished = new RunBuilder();
  for (const { alert: label, seqs } of await deliveries.open(from, tx)) {
    if (label?.id !== alert._id) continue;
    for (const event of await events.liveHeadsWithSeqs(account._id, seqs, tx))
      unfinished.add(to, alert._id, ++lastPosition, event);
  }
  const writes = unfinished.runs.map((run) => queue.table.insertion(run));
  for (const run of await queue.ofAlert(from, alert._id, tx)) {
    writes.push(queue.moving(run, to, lastPosition + 1));
    lastPosition += run.count;
  }
  await writeAll([accounts.advancing(account, { lastPosition }), ...writes], tx);
  await made.revise(to);
}

/** Call once the alert is saved without this address. Its unsent events go along to `next`, or are skipped. */
export async function leaveAddress(made: Change, alert: Alert, address: Endpoint, next?: Endpoint): Promise<void> {
  const { deliveries, alerts } = made.engine.store;
  if (next) await takeAlong(made, alert, address, next);
  await deliveries.changeOpen(address, ended('alert_removed', new Date()), made.tx, { alert: alert._id });
  const unused = address.kind === 'address' && (await alerts.count(alert.account, made.tx, address._id)) === 0;
  await (unused ? remove(made, address) : made.revise(address));
}
