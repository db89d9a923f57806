import { clock } from '../model/clock.ts';
import type { AccountKey } from '../model/ids.ts';
import { Refusal } from '../model/refusal.ts';
import { packResponse, type StoredResponse, unpackResponse } from '../store/responses.ts';
import type { Store } from '../store/store.ts';
import type { Tx } from '../store/transaction.ts';
import type { Vault } from './vault.ts';

/** A call's `Idempotency-Key`, as digests. */
export interface IdempotencyKey {
  /** Of the account, the route and the key. */
  id: string;
  /** Of the body. */
  fingerprint: string;
  /** After this long, the key is free for another call. */
  lifeMs?: number;
}

export function newStoredResponse(
  { vault }: { vault: Vault },
  account: AccountKey,
  idempotencyKey: IdempotencyKey,
  value: unknown,
): StoredResponse {
  return {
    _id: idempotencyKey.id,
    account,
    fingerprint: idempotencyKey.fingerprint,
    sealed: vault.seal(packResponse(value)),
    createdAt: clock.date(),
  };
}

export function openResponse<T>(
  { vault }: { vault: Vault },
  response: StoredResponse,
  idempotencyKey: IdempotencyKey,
): T {
  if (response.fingerprint !== idempotencyKey.fingerprint) {
    throw new Refusal('idempotency_conflict', 'This Idempotency-Key was already used with another body.');
  }
  return unpackResponse(vault.open(response.sealed));
}

export async function firstResponse<T>(
  parts: { store: Store; vault: Vault },
  account: AccountKey,
  idempotencyKey: IdempotencyKey | undefined,
  tx?: Tx,
) {
  if (!idempotencyKey) return undefined;
  const [response] = await parts.store.responses.withIds(account, [idempotencyKey.id], tx);
  return response && openResponse<T>(parts, response, idempotencyKey);
}
