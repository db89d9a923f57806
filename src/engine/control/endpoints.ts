import { MAX_ENDPOINTS } from '../../model/account.ts';
import { ended, GRACE_MS } from '../../model/delivery.ts';
import type { Endpoint, EndpointKind } from '../../model/endpoint.ts';
import {
  type EndpointChange,
  type EndpointSettings,
  type NewEndpoint,
  withDefaults,
} from '../../model/endpoint-settings.ts';
import { type AccountKey, newEndpointId } from '../../model/ids.ts';
import { conflict, found, invalid, Refusal } from '../../model/refusal.ts';
import { DestinationRefused, parseDestination } from '../../wire/guard.ts';
import { type Described, describe, isAnythingWaiting, NO_BACKLOG } from '../backlog.ts';
import type { Engine } from '../engine.ts';
import { firstAnswer, type Once } from '../once.ts';
import { type Change, change } from './change.ts';
import { type Actor, resume } from './pause.ts';
import { bringRetriesForward } from './retries.ts';
import { headerFields, NO_SECRETS, type Rotation, revealSecret, rotate, secretFields } from './secrets.ts';
import { countDropped } from './waiting.ts';

/** What is left of a deleted endpoint: enough for its log, and for a publish that still names it. */
export const tombstone = () => ({
  ...NO_SECRETS,
  deletedAt: new Date(),
  pausedReason: null,
  failures: 0,
  failingSince: null,
  lastFailure: null,
});

/** Stored as an idempotent answer, so it carries the secret itself and nothing sealed under a key that may go. */
export type Revealed = Described & { secret: string | undefined };

export async function admit({ guard }: Engine, url: string, field: string): Promise<void> {
  try {
    await guard.admit(url);
  } catch (error) {
    throw error instanceof DestinationRefused ? new Refusal('destination_refused', error.message, { field }) : error;
  }
}

interface Secrets {
  secret?: string | undefined;
  headers?: Record<string, string> | undefined;
}

export async function insertEndpoint(made: Change, kind: EndpointKind, settings: EndpointSettings, secrets: Secrets) {
  const { engine, account, tx } = made;
  const createdAt = new Date();
  const endpoint: Endpoint = {
    _id: newEndpointId(),
    account: account._id,
    accountId: account.id,
    kind,
    createdAt,
    deletedAt: null,
    ...settings,
    ...(!settings.enabled && { lastDisabled: { since: createdAt, until: null } }),
    ...secretFields(engine, settings.signature, secrets.secret),
    ...headerFields(engine, secrets.headers ?? {}),
    ...{ pausedReason: null, failures: 0, failingSince: null, lastTestAt: null },
    ...{ revision: 0, epoch: 0, skipThrough: 0 },
    ...{ term: 0, held: false, wakes: 0, stalled: false, dueAt: new Date(createdAt.getTime() + GRACE_MS) },
  };
  await engine.store.endpoints.insert(endpoint, tx);
  made.created.push(endpoint);
  return endpoint;
}

export async function createEndpoint(
  engine: Engine,
  account: AccountKey,
  given: NewEndpoint,
  once?: Once,
): Promise<Revealed> {
  const first = await firstAnswer<Revealed>(engine, account, once);
  if (first) return first;
  await admit(engine, given.url, 'url');
  const { secret, headers, ...fields } = { ...engine.settings.endpointDefaults, ...given };

  return change(engine, account, { reroutes: true, onlyAdds: true, once }, async (made) => {
    if ((await engine.store.endpoints.count(account, made.tx)) >= MAX_ENDPOINTS) {
      throw conflict(`An account has at most ${MAX_ENDPOINTS} endpoints.`);
    }
    const endpoint = await insertEndpoint(made, 'endpoint', withDefaults(fields), { secret, headers });
    return { endpoint, backlog: NO_BACKLOG, secret: revealSecret(engine, endpoint) };
  });
}

/** An alert's address follows its alerts, so only their routes may decide what goes there. */
export function requirePlain(endpoint: Endpoint): Endpoint {
  if (endpoint.kind === 'endpoint') return endpoint;
  throw conflict('This is where alerts are sent. Change it through /api/v1/alerts or /api/v1/connection.');
}

/** The fields that a new URL changes. Custom headers are secrets, and never follow to another origin unasked. */
export function urlFields(endpoint: Endpoint, url: string, headersGiven: boolean): Partial<Endpoint> {
  if (url === endpoint.url) return {};
  if (
    endpoint.sealedHeaders &&
    !headersGiven &&
    parseDestination(url).origin !== parseDestination(endpoint.url).origin
  ) {
    throw invalid('headers', "must be given again when the URL's origin changes; {} removes them");
  }
  return { url, epoch: endpoint.epoch + 1 };
}

function disabledFields({ enabled, lastDisabled }: Endpoint, toEnabled = enabled): Partial<Endpoint> {
  if (toEnabled === enabled) return {};
  const now = new Date();
  // An open span belongs to this time of being disabled. Any other was left by a version that did not keep them.
  const since = lastDisabled?.until === null ? lastDisabled.since : null;
  return { lastDisabled: toEnabled ? { since, until: now } : { since: now, until: null } };
}

async function checkChange({ engine, tx }: Change, endpoint: Endpoint, fields: EndpointChange): Promise<void> {
  for (const name of ['format', 'signature'] as const) {
    if (name in fields && fields[name] !== endpoint[name]) throw invalid(name, 'is fixed at creation');
  }
  if (['url', 'events', 'filter', 'enabled', 'ordered', 'headers'].some((name) => name in fields))
    requirePlain(endpoint);
  if (fields.ordered && !endpoint.ordered && (await isAnythingWaiting(engine, endpoint, tx))) {
    throw conflict('Order can be turned on only when the backlog is empty.');
  }
}

export async function changeEndpoint(
  engine: Engine,
  account: AccountKey,
  id: string,
  given: EndpointChange,
  by: Actor,
) {
  const { store } = engine;
  const current = found(await store.endpoints.find(account, id), 'endpoint');
  if (given.url !== undefined && given.url !== current.url) await admit(engine, given.url, 'url');

  return change(engine, account, { reroutes: true }, async (made) => {
    const before = await made.endpoint(id);
    await checkChange(made, before, given);
    const { headers, ...fields } = given;
    const revised = await made.revise(before, {
      ...fields,
      ...disabledFields(before, fields.enabled),
      ...urlFields(before, fields.url ?? before.url, headers !== undefined),
      ...(headers && headerFields(engine, headers)),
    });
    const endpoint = await bringRetriesForward(made, before, revised);
    if (!fields.enabled) return endpoint;
    if (!before.enabled) await store.deliveries.changeOpen(endpoint, {}, made.tx);
    const byReceiver = endpoint.pausedReason === 'gone' || endpoint.pausedReason === 'exhausted';
    return byReceiver ? resume(made, endpoint, by, 'stopped') : endpoint;
  });
}

export async function remove(made: Change, endpoint: Endpoint): Promise<void> {
  await made.engine.store.deliveries.changeOpen(endpoint, ended('endpoint_deleted', new Date()), made.tx);
  await made.revise(endpoint, tombstone());
}

export async function removeAndReport(made: Change, endpoint: Endpoint) {
  const dropped = await countDropped(made, endpoint);
  await remove(made, endpoint);
  return { dropped };
}

export const deleteEndpoint = (engine: Engine, account: AccountKey, id: string) =>
  change(engine, account, { reroutes: true }, async (made) =>
    removeAndReport(made, requirePlain(await made.endpoint(id))),
  );

export async function rotateEndpoint(engine: Engine, account: AccountKey, id: string, rotation: Rotation, once?: Once) {
  // Counted first, so that a long backlog does not keep the account locked.
  const { backlog } = await describe(engine, found(await engine.store.endpoints.find(account, id), 'endpoint'));
  return change(engine, account, { once }, async (made): Promise<Revealed> => {
    const endpoint = await rotate(made, await made.endpoint(id), rotation);
    return { endpoint, backlog, secret: revealSecret(engine, endpoint) };
  });
}
