/** A link that works once holds a code, for which the first browser that opens it is given the session's key. */
import { createHash, hash, randomBytes } from 'node:crypto';
import { Refusal } from '../../model/refusal.ts';
import type { Store } from '../../store/store.ts';
import { Vault } from '../vault.ts';

/** The session's key is sealed under the code, so that the database alone gives away neither. */
const vaultOf = (code: string) => new Vault([createHash('sha256').update(`seals ${code}`).digest()]);

export function newLink(key: string) {
  const code = `prl_${randomBytes(32).toString('base64url')}`;
  return { code, link: { hash: hash('sha256', code), sealedKey: vaultOf(code).seal(key) } };
}

export async function openLink({ store }: { store: Store }, code: string): Promise<string> {
  const session = await store.keys.takeLink(hash('sha256', code));
  if (!session?.link) throw new Refusal('unauthorized', 'This link was opened before, revoked or has expired.');
  return vaultOf(code).openText(session.link.sealedKey);
}
