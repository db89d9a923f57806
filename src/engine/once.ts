import type { AccountKey } from '../model/ids.ts';
import { Refusal } from '../model/refusal.ts';
import { type Answer, packAnswer, unpackAnswer } from '../store/answers.ts';
import type { Store } from '../store/store.ts';
import type { Tx } from '../store/transaction.ts';
import type { Vault } from './vault.ts';

/** A call's `Idempotency-Key`, as digests. */
export interface Once {
  /** Of the account, the route and the key. */
  id: string;
  /** Of the body. */
  fingerprint: string;
}

export function newAnswer({ vault }: { vault: Vault }, account: AccountKey, once: Once, value: unknown): Answer {
  return {
    _id: once.id,
    account,
    fingerprint: once.fingerprint,
    sealed: vault.seal(packAnswer(value)),
    createdAt: new Date(),
  };
}

export function openAnswer<T>({ vault }: { vault: Vault }, answer: Answer, once: Once): T {
  if (answer.fingerprint !== once.fingerprint) {
    throw new Refusal('idempotency_conflict', 'This Idempotency-Key was already used with another body.');
  }
  return unpackAnswer(vault.open(answer.sealed));
}

export async function firstAnswer<T>(
  parts: { store: Store; vault: Vault },
  account: AccountKey,
  once: Once | undefined,
  tx?: Tx,
) {
  if (!once) return undefined;
  const [answer] = await parts.store.answers.withIds(account, [once.id], tx);
  return answer && openAnswer<T>(parts, answer, once);
}
