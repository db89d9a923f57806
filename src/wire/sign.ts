import { createHmac, sign as signWithKey } from 'node:crypto';
import type { Signature } from '../model/endpoint-settings.ts';
import { privateKey, standardKey } from './secret.ts';

export interface Signable {
  brand: string;
  id: string;
  /** Unix seconds. */
  timestamp: number;
  body: Buffer;
  /** Every live secret, newest first. */
  secrets: string[];
}

const hmac = (key: string | Buffer, prefix: string, body: Buffer) =>
  createHmac('sha256', key).update(prefix).update(body);

const hexSignatures = ({ secrets, timestamp, body }: Signable) =>
  secrets.map((secret) => hmac(secret, `${timestamp}.`, body).digest('hex'));

const v1Signatures = ({ secrets, id, timestamp, body }: Signable) =>
  secrets.map((secret) => `v1,${hmac(standardKey(secret), `${id}.${timestamp}.`, body).digest('base64')}`);

function v1aSignatures({ secrets, id, timestamp, body }: Signable): string[] {
  const content = Buffer.concat([Buffer.from(`${id}.${timestamp}.`), body]);
  return secrets.map((secret) => `v1a,${signWithKey(null, content, privateKey(secret)).toString('base64')}`);
}

/** One signature for each live secret, except in the `sha256` form, which has room for the newest only. */
export function signaturesOf(form: Signature, request: Signable): string[] {
  switch (form) {
    case 'timestamped':
      return hexSignatures(request);
    case 'sha256':
      return hexSignatures(request).slice(0, 1);
    case 'standard':
    case 'svix':
      return v1Signatures(request);
    case 'ed25519':
      return v1aSignatures(request);
  }
}

type Signed = Pick<Signable, 'brand' | 'id' | 'timestamp'>;

const standardHeaders = (prefix: string, { id, timestamp }: Signed, signatures: string[]) => ({
  [`${prefix}-id`]: id,
  [`${prefix}-timestamp`]: String(timestamp),
  [`${prefix}-signature`]: signatures.join(' '),
});

export function signatureHeaders(form: Signature, request: Signed, signatures: string[]): Record<string, string> {
  const { brand, timestamp } = request;
  switch (form) {
    case 'timestamped':
      return { [`${brand}-Signature`]: `t=${timestamp},v1=${signatures.join(',v1=')}` };
    case 'sha256':
      return { [`X-${brand}-Timestamp`]: String(timestamp), [`X-${brand}-Signature`]: `sha256=${signatures[0]}` };
    case 'standard':
    case 'ed25519':
      return standardHeaders('webhook', request, signatures);
    case 'svix':
      return { ...standardHeaders('webhook', request, signatures), ...standardHeaders('svix', request, signatures) };
  }
}
