import type { Endpoint } from '../model/endpoint.ts';
import { type Message, render } from './render.ts';
import { signatureHeaders, signaturesOf } from './sign.ts';

export interface Sender {
  brand: string;
  endpoint: Pick<Endpoint, '_id' | 'format' | 'signature'>;
  /** Every live secret, newest first. */
  secrets: string[];
}

export const unixSeconds = (time: Date) => Math.floor(time.getTime() / 1000);

export const commonHeaders = (brand: string) => ({
  'Content-Type': 'application/json',
  'User-Agent': `${brand}-Webhook/1`,
});

/** The headers and body of one attempt. */
export function signedRequest({ brand, endpoint, secrets }: Sender, message: Message, now: Date) {
  const { id, headers, body } = render(brand, endpoint, message, now);
  const signable = { brand, id, timestamp: unixSeconds(now), body, secrets };
  const signatures = signaturesOf(endpoint.signature, signable);
  const signed = signatureHeaders(endpoint.signature, signable, signatures);
  return { headers: Object.assign(commonHeaders(brand), headers, signed), body, signatures };
}
