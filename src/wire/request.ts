import type { Endpoint } from '../model/endpoint.ts';
import type { Message } from './formats/format.ts';
import { identify, renderBody } from './render.ts';
import { signatureHeaders, signaturesOf } from './sign.ts';

export interface Sender {
  brand: string;
  endpoint: Pick<Endpoint, '_id' | 'format' | 'signature'>;
  /** Every live secret, newest first. */
  secrets: string[];
}

export const unixSeconds = (time: Date) => Math.floor(time.getTime() / 1000);

/** The headers and body of one attempt. Give `body` if a transformation has made another than the format's. */
export function signedRequest(
  { brand, endpoint, secrets }: Sender,
  message: Message,
  now: Date,
  body = renderBody(brand, endpoint.format, message, now),
) {
  const { deliveryId, attempt, events } = message;
  const { id, headers } = identify(brand, endpoint.format, {
    endpointId: endpoint._id,
    deliveryId,
    attempt,
    event: events[0],
  });
  const signable = { brand, id, timestamp: unixSeconds(now), body, secrets };
  const signatures = signaturesOf(endpoint.signature, signable);
  return {
    headers: Object.assign(headers, signatureHeaders(endpoint.signature, signable, signatures)),
    body,
    signatures,
  };
}
