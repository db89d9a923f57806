import { createHash, randomBytes } from 'node:crypto';
import { type ApiKey, DEFAULT_ACCOUNT, OPERATOR_ACCOUNT, type Role } from '../../model/account.ts';
import { type AccountKey, newKeyId } from '../../model/ids.ts';
import { conflict, found } from '../../model/refusal.ts';
import type { Engine } from '../engine.ts';
import type { Once } from '../once.ts';
import { change } from './change.ts';
import { tombstone } from './endpoints.ts';

export const BUILT_IN_ACCOUNTS = [DEFAULT_ACCOUNT, OPERATOR_ACCOUNT];

/** Keys are long and random, so a fast hash protects them as well as a slow one would. */
export const hashKey = (key: string) => createHash('sha256').update(key).digest('hex');

export const accountNamed = async ({ recent }: Engine, id: string) => found(await recent.accounts.get(id), 'account');

export async function putAccount(
  { store, recent, freshness }: Engine,
  id: string,
  name: string | undefined,
  createOnly = false,
) {
  if (!BUILT_IN_ACCOUNTS.includes(id) && !(await recent.hasCustomers.get(''))) {
    await store.installations.noteCustomer();
    await freshness.settle();
  }
  const result = await store.accounts.put(id, name, createOnly);
  recent.accounts.forget(id);
  return result;
}

/** Cuts the account off. Its data is erased afterwards, in chunks. */
export async function deleteAccount(engine: Engine, id: string): Promise<void> {
  if (BUILT_IN_ACCOUNTS.includes(id)) throw conflict(`The account ${id} is built in and cannot be deleted.`);
  const { accounts, keys, endpoints, deliveries } = engine.store;
  const { _id: account } = await accountNamed(engine, id);
  await change(engine, account, { reroutes: true, writesEveryEndpoint: true }, async ({ tx }) => {
    await accounts.markDeleted(account, tx);
    await keys.removeAll(account, tx);
    await endpoints.retireAll(account, tombstone(), tx);
    await deliveries.markAllOpen(account, tx);
  });
}

/** With `expiresAt`, a portal session. */
export function createKey(engine: Engine, account: AccountKey, role: Role, expiresAt: Date | null, once?: Once) {
  const key = `${expiresAt ? 'prs' : 'prk'}_${randomBytes(32).toString('base64url')}`;
  // The route names the account by its id, which an account that was deleted may have had too.
  const onceHere = once && { ...once, id: account + once.id };
  return change(engine, account, { onlyAdds: true, once: onceHere }, async (made) => {
    const stored: ApiKey = {
      _id: newKeyId(),
      account,
      accountId: made.account.id,
      role,
      hash: hashKey(key),
      last4: key.slice(-4),
      createdAt: new Date(),
      expiresAt,
    };
    await engine.store.keys.insert(stored, made.tx);
    return { stored, key };
  });
}

export async function revokeKey({ store, freshness }: Engine, account: AccountKey, id: string): Promise<void> {
  found(await store.keys.remove(account, id), 'key');
  await freshness.settle();
}

export async function revokeSession(
  { store, freshness }: Pick<Engine, 'store' | 'freshness'>,
  account: AccountKey,
  id: string,
): Promise<void> {
  found(await store.keys.removeSession(account, id), 'portal session');
  await freshness.settle();
}

export async function revokeSessions({ store, freshness }: Pick<Engine, 'store' | 'freshness'>, account: AccountKey) {
  const revoked = await store.keys.removeSessions(account);
  await freshness.settle();
  return { revoked };
}
