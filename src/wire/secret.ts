import { createPrivateKey, generateKeyPairSync, randomBytes } from 'node:crypto';
import type { Signature } from '../model/endpoint-settings.ts';
import { invalid } from '../model/refusal.ts';

const PREFIX = 'whsec_';
const STANDARD_SECRET = /^whsec_([A-Za-z0-9+/]{4})+([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/;

export interface NewSecret {
  secret: string;
  /** Set when the secret is a private key, which is never shown. */
  publicKey: string | null;
}

/** Whether a shared secret can make this kind of signature. */
export const suits = (signature: Signature, secret: string) =>
  signature === 'standard' || signature === 'svix' ? STANDARD_SECRET.test(secret) : signature !== 'ed25519';

export function makeSecret(signature: Signature, imported?: string): NewSecret {
  if (signature === 'ed25519') {
    if (imported !== undefined)
      throw invalid('secret', 'cannot be imported for ed25519, whose keys are always generated');
    const { privateKey } = generateKeyPairSync('ed25519');
    const secret = JSON.stringify(privateKey.export({ format: 'jwk' }));
    return { secret, publicKey: publicKeyOf(secret) };
  }
  if (imported !== undefined && !suits(signature, imported)) {
    throw invalid('secret', `must be ${PREFIX} and then base64 for the ${signature} signature`);
  }
  return { secret: imported ?? `${PREFIX}${randomBytes(32).toString('base64')}`, publicKey: null };
}

export const standardKey = (secret: string) => Buffer.from(secret.slice(PREFIX.length), 'base64');

export const privateKey = (secret: string) => createPrivateKey({ key: JSON.parse(secret), format: 'jwk' });

export function publicKeyOf(secret: string): string {
  try {
    const key = privateKey(secret);
    if (key.asymmetricKeyType === 'ed25519')
      return `whpk_${Buffer.from(key.export({ format: 'jwk' }).x ?? '', 'base64url').toString('base64')}`;
  } catch {
    // Its message could quote the key.
  }
  throw invalid('secret', 'is not an Ed25519 private key');
}
