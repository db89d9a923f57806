import { hash } from 'node:crypto';
import type { Attempt, Delivery } from '../model/delivery.ts';
import type { Endpoint } from '../model/endpoint.ts';
import type { Signature } from '../model/endpoint-settings.ts';
import { MASKED } from './mask.ts';
import { identify } from './render.ts';
import { unixSeconds } from './request.ts';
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
  transformation?: string,
  /** The endpoint's own, if its script sent the request to another. */
  ownUrl?: string,
];

interface Sent {
  url: string;
  brand: string;
  bodyBytes: number;
  signatures: string[];
  customNames: string[];
}

/** Of a script and the URL that it was given. */
export const transformationDigest = ({ url, transformation }: Pick<Endpoint, 'url' | 'transformation'>) =>
  hash('sha256', `${url} ${transformation}`, 'base64url').slice(0, 12);

export function recordRequest(
  endpoint: Pick<Endpoint, 'url' | 'format' | 'signature' | 'transformation'>,
  { url, brand, bodyBytes, signatures, customNames }: Sent,
): string {
  const stored: Stored = [url, brand, endpoint.format, endpoint.signature, bodyBytes, signatures, customNames];
  if (endpoint.transformation) stored.push(transformationDigest(endpoint));
  if (endpoint.transformation && url !== endpoint.url) stored.push(endpoint.url);
  return JSON.stringify(stored);
}

/** Where an attempt went and with which headers, if that was recorded. */
export function recordedRequest(delivery: Delivery, { request, number, startedAt }: Attempt) {
  if (!request) return undefined;
  const [url, brand, format, form, bodyBytes, signatures, customNames, transformation, ownUrl = url]: Stored =
    JSON.parse(request);
  const event = { id: delivery.eventIds[0] ?? '', type: delivery.eventType };
  const subject = { endpointId: delivery.endpoint, deliveryId: delivery._id, attempt: number, event };
  const { id, headers } = identify(brand, format, subject);
  const all = Object.entries({
    host: new URL(url).host,
    ...Object.fromEntries(customNames.map((name) => [name, MASKED])),
    ...headers,
    ...signatureHeaders(form, { brand, id, timestamp: unixSeconds(startedAt) }, signatures),
    'content-length': String(bodyBytes),
  });
  return {
    url,
    brand,
    format,
    transformation,
    ownUrl,
    headers: Object.fromEntries(all.map(([name, value]) => [name.toLowerCase(), value])),
  };
}
