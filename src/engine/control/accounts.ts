import { createHash, randomBytes } from 'node:crypto';
import type { Account, AccountFields } from '../../model/account.ts';
import { type ApiKey, DEFAULT_ACCOUNT, OPERATOR_ACCOUNT, type Role } from '../../model/account.ts';
import { type AccountKey, newKeyId } from '../../model/ids.ts';
import { conflict, found } from '../../model/refusal.ts';
import type { Store } from '../../store/store.ts';
import type { Freshness } from '../freshness.ts';
import type { IdempotencyKey } from '../idempotency.ts';
import type { RecentReads } from '../support/recent-reads.ts';
import type { ChangeDependencies } from './change.ts';
import { commitChange } from './change.ts';
import { tombstone } from './endpoints.ts';

type RecentAccounts = { accounts: RecentReads<Account> };
type Revoking = { store: Store; freshness: Freshness };

export const BUILT_IN_ACCOUNTS = [DEFAULT_ACCOUNT, OPERATOR_ACCOUNT];

/** Keys are long and random, so a fast hash protects them as well as a slow one would. */
export const hashKey = (key: string) => createHash('sha256').update(key).digest('hex');

export const accountNamed = async ({ recent }: { recent: RecentAccounts }, id: string) =>
  found(await recent.accounts.get(id), 'account');

export async function putAccount(
  { store, recent, freshness }: Revoking & { recent: RecentAccounts & { hasCustomers: RecentReads<boolean> } },
  id: string,
  fields: AccountFields = {},
  createOnly = false,
) {
  if (!BUILT_IN_ACCOUNTS.includes(id) && !(await recent.hasCustomers.get(''))) {
    await store.installations.noteCustomer();
    await freshness.settle();
  }
  const result = await store.accounts.put(id, fields, createOnly);
  recent.accounts.forget(id);
  return result;
}

/** Unlike `putAccount`, it cannot bring back an account that is deleted meanwhile. */
export async function changeAccount(
  parts: ChangeDependencies & { recent: RecentAccounts },
  account: Account,
  fields: AccountFields,
) {
  const changed = await commitChange(parts, account._id, { onlyAdds: true }, ({ tx }) =>
    parts.store.accounts.change(account._id, fields, tx),
  );
  parts.recent.accounts.forget(account.id);
  return found(changed, 'account');
}

/** Cuts the account off. Its data is erased afterwards, in chunks. */
export async function deleteAccount(parts: ChangeDependencies & { recent: RecentAccounts }, id: string): Promise<void> {
  if (BUILT_IN_ACCOUNTS.includes(id)) throw conflict(`The account ${id} is built in and cannot be deleted.`);
  const { accounts, keys, endpoints, deliveries } = parts.store;
  const { _id: account } = await accountNamed(parts, id);
  await commitChange(parts, account, { reroutes: true, writesEveryEndpoint: true }, async ({ tx }) => {
    await accounts.markDeleted(account, tx);
    await keys.removeAll(account, tx);
    await endpoints.retireAll(account, { ...tombstone(), accountDeleted: true }, tx);
  });
  // Only so that their workflows end. Among thousands of busy deliveries, a transaction would always conflict.
  parts.background.run('ending deliveries', deliveries.markAllWaiting(account));
}

/** With `expiresAt`, a portal session. */
export function createKey(
  parts: ChangeDependencies,
  account: AccountKey,
  role: Role,
  expiresAt: Date | null,
  idempotencyKey?: IdempotencyKey,
) {
  const key = `${expiresAt ? 'prs' : 'prk'}_${randomBytes(32).toString('base64url')}`;
  // The route names the account by its id, which an account that was deleted may have had too.
  const keyHere = idempotencyKey && { ...idempotencyKey, id: account + idempotencyKey.id };
  return commitChange(parts, account, { onlyAdds: true, idempotencyKey: keyHere }, async (change) => {
    const stored: ApiKey = {
      _id: newKeyId(),
      account,
      accountId: change.account.id,
      role,
      hash: hashKey(key),
      last4: key.slice(-4),
      createdAt: new Date(),
      expiresAt,
    };
    await parts.store.keys.insert(stored, change.tx);
    return { stored, key };
  });
}

export async function revokeKey({ store, freshness }: Revoking, account: AccountKey, id: string): Promise<void> {
  found(await store.keys.remove(account, id), 'key');
  await freshness.settle();
}

export async function revokeSession({ store, freshness }: Revoking, account: AccountKey, id: string): Promise<void> {
  found(await store.keys.removeSession(account, id), 'portal session');
  await freshness.settle();
}

export async function revokeSessions({ store, freshness }: Revoking, account: AccountKey) {
  const revoked = await store.keys.removeSessions(account);
  await freshness.settle();
  return { revoked };
}
