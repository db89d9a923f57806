import type { Attempt, Delivery } from '../model/delivery.ts';
import type { Endpoint } from '../model/endpoint.ts';
import type { Signature } from '../model/endpoint-settings.ts';
import { MASKED } from './mask.ts';
import { identify } from './render.ts';
import { commonHeaders, unixSeconds } from './request.ts';
import { signatureHeaders } from './sign.ts';

/** Stored as JSON with every attempt, so it has no names, and nothing that follows from the delivery. Add only at the end. */
type Stored = [
  url: string,
  brand: string,
  format: Endpoint['format'],
  form: Signature,
  bodyBytes: number,
  signatures: string[],
  customNames: string[],
];

interface Sent {
  brand: string;
  bodyBytes: number;
  signatures: string[];
  customNames: string[];
}

export function recordRequest(
  { url, format, signature }: Pick<Endpoint, 'url' | 'format' | 'signature'>,
  { brand, bodyBytes, signatures, customNames }: Sent,
): string {
  return JSON.stringify([url, brand, format, signature, bodyBytes, signatures, customNames] satisfies Stored);
}

/** Where an attempt went and with which headers, if that was recorded. */
export function recordedRequest(delivery: Delivery, { request, number, startedAt }: Attempt) {
  if (!request) return undefined;
  const [url, brand, format, form, bodyBytes, signatures, customNames]: Stored = JSON.parse(request);
  const event = { id: delivery.eventIds[0] ?? '', type: delivery.eventType };
  const subject = { endpointId: delivery.endpoint, deliveryId: delivery._id, attempt: number, event };
  const { id, headers } = identify(brand, format, subject);
  const all = Object.entries({
    host: new URL(url).host,
    ...Object.fromEntries(customNames.map((name) => [name, MASKED])),
    ...commonHeaders(brand),
    ...headers,
    ...signatureHeaders(form, { brand, id, timestamp: unixSeconds(startedAt) }, signatures),
    'content-length': String(bodyBytes),
  });
  return { url, format, headers: Object.fromEntries(all.map(([name, value]) => [name.toLowerCase(), value])) };
}
