import { hash as digest, randomBytes } from 'node:crypto';
import type { ApiKey } from '../../model/account.ts';
import { newAuditEntry } from '../../model/audit.ts';
import { clock } from '../../model/clock.ts';
import { type AccountKey, newKeyId } from '../../model/ids.ts';
import type { OperatorKey } from '../../model/operator-key.ts';
import { found } from '../../model/refusal.ts';
import type { SessionsToEnd } from '../../store/keys.ts';
import { firstResponse, type IdempotencyKey, NO_ACCOUNT, storingResponse } from '../idempotency.ts';
import { type Change, type ChangeDependencies, commitChange } from './change.ts';
import { newLink } from './single-use-links.ts';

export const OPERATOR_KEY_PREFIX = 'pro';
export const SESSION_PREFIX = 'prs';

/** Keys are long and random, so a fast hash protects them as well as a slow one would. */
export const hashKey = (key: string) => digest('sha256', key);

function newKey(prefix: string) {
  const key = `${prefix}_${randomBytes(32).toString('base64url')}`;
  return { key, fields: { _id: newKeyId(), hash: hashKey(key), last4: key.slice(-4), createdAt: clock.date() } };
}

const valuesOf = ({ role, capabilities, name, actor, expiresAt }: ApiKey) =>
  expiresAt ? { role, capabilities, actor, expires_at: expiresAt } : { role, name };

type Granted = Pick<ApiKey, 'role' | 'actor' | 'featureFlags' | 'capabilities'> & { isSingleUse?: boolean };

/** With `expiresAt`, a portal session. */
export function createKey(
  parts: ChangeDependencies,
  account: AccountKey,
  { isSingleUse, ...given }: Granted & Pick<ApiKey, 'expiresAt' | 'name' | 'madeBy'>,
  idempotencyKey?: IdempotencyKey,
) {
  const { key, fields } = newKey(given.expiresAt ? SESSION_PREFIX : 'prk');
  const once = isSingleUse ? newLink(key) : undefined;
  // The route names the account by its id, which an account that was deleted may have had too.
  const keyHere = idempotencyKey && { ...idempotencyKey, id: account + idempotencyKey.id };
  return commitChange(parts, account, { onlyAdds: true, idempotencyKey: keyHere }, async (change) => {
    const stored: ApiKey = { ...fields, ...given, link: once?.link, account, accountId: change.account.id };
    await parts.store.keys.insert(stored, change.tx);
    await change.record({
      action: given.expiresAt ? 'portal_session.created' : 'key.created',
      objectId: stored._id,
      new: valuesOf(stored),
    });
    return { stored, key, code: once?.code };
  });
}

type Maker = Pick<OperatorKey, '_id' | 'name' | 'expiresAt'> & { hash?: string };

/** A portal link, which lasts no longer than the key that makes it. */
export function createSession(
  parts: ChangeDependencies,
  account: AccountKey,
  { _id: id, name, hash, expiresAt: makerEnd }: Maker,
  { seconds, ...given }: Granted & { seconds: number },
  idempotencyKey?: IdempotencyKey,
) {
  const asked = clock.date(seconds * 1000);
  const session = { ...given, expiresAt: makerEnd && makerEnd < asked ? makerEnd : asked, madeBy: { id, name, hash } };
  // Another key's repeat must not be given a link that ends with this one.
  return createKey(parts, account, session, idempotencyKey && { ...idempotencyKey, id: id + idempotencyKey.id });
}

const recordRevoked = (change: Change, key: ApiKey) =>
  change.record({
    action: key.expiresAt ? 'portal_session.revoked' : 'key.revoked',
    objectId: key._id,
    old: valuesOf(key),
  });

export const revokeKey = (parts: ChangeDependencies, account: AccountKey, id: string) =>
  commitChange(parts, account, {}, async (change) =>
    recordRevoked(change, found(await parts.store.keys.remove(account, id, change.tx), 'key')),
  );

export const revokeSession = (parts: ChangeDependencies, account: AccountKey, id: string) =>
  commitChange(parts, account, {}, async (change) =>
    recordRevoked(change, found(await parts.store.keys.removeSession(account, id, change.tx), 'portal session')),
  );

export const revokeSessions = (parts: ChangeDependencies, account: AccountKey, which: SessionsToEnd = {}) =>
  commitChange(parts, account, {}, async (change) => {
    const revoked = await parts.store.keys.endSessions(account, which, change.tx);
    await change.record({ action: 'portal_session.revoked', objectId: change.account.id, new: { revoked, ...which } });
    return { revoked };
  });

type NewOperatorKey = Pick<OperatorKey, 'name' | 'scopes' | 'expiresAt'>;

const operatorValuesOf = ({ name, scopes, expiresAt }: NewOperatorKey) => ({ name, scopes, expires_at: expiresAt });

export function createOperatorKey(parts: ChangeDependencies, given: NewOperatorKey, idempotencyKey?: IdempotencyKey) {
  const { store, author } = parts;
  const { key, fields } = newKey(OPERATOR_KEY_PREFIX);
  const result = { key, stored: { ...fields, ...given, knowsPayloads: true, lastUsedAt: null } satisfies OperatorKey };
  // Another key that guessed the `Idempotency-Key` must not be shown this one.
  const keyHere = idempotencyKey && { ...idempotencyKey, id: author.keyId + idempotencyKey.id };
  return store.transaction(async (tx) => {
    const first = await firstResponse<typeof result>(parts, NO_ACCOUNT, keyHere, tx);
    if (first) return first;
    await store.operatorKeys.insert(result.stored, tx);
    const created = { action: 'operator_key.created', objectId: fields._id, new: operatorValuesOf(given) } as const;
    await store.audit.insert(newAuditEntry(author, null, created), tx);
    if (keyHere) await store.writeAll([storingResponse(parts, NO_ACCOUNT, keyHere, result)], tx);
    return result;
  });
}

/** The operator key of a person whom the identity provider has vouched for. */
export async function createSignIn({ store, author }: ChangeDependencies, given: NewOperatorKey & { subject: string }) {
  const { key, fields } = newKey(OPERATOR_KEY_PREFIX);
  const stored: OperatorKey = { ...fields, ...given, knowsPayloads: true, lastUsedAt: null };
  const person = { ...author, keyId: stored._id, keyName: given.name, actor: given.name };
  const values = { ...operatorValuesOf(given), subject: given.subject };
  await store.transaction(async (tx) => {
    await store.operatorKeys.insert(stored, tx);
    await store.audit.insert(
      newAuditEntry(person, null, { action: 'sign_in.started', objectId: stored._id, new: values }),
      tx,
    );
  });
  return { stored, key };
}

export async function revokeOperatorKey({ store, author, freshness }: ChangeDependencies, id: string): Promise<void> {
  await store.transaction(async (tx) => {
    const key = found(await store.operatorKeys.remove(id, tx), 'operator key');
    const action = key.subject ? 'sign_in.ended' : 'operator_key.revoked';
    await store.audit.insert(newAuditEntry(author, null, { action, objectId: id, old: operatorValuesOf(key) }), tx);
  });
  await freshness.settle();
  // Its links have ended already. This takes them off the lists.
  await store.keys.removeMadeBy(id);
}
