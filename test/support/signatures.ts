import { createHmac } from 'node:crypto';

/** The hex HMAC that the `timestamped` and `sha256` forms carry. */
const hexSignature = (secret, timestamp, body) =>
  createHmac('sha256', secret).update(`${timestamp}.`).update(body).digest('hex');

/** Which of the secrets signed a `timestamped` request, in the header's order. An unknown signature is undefined. */
export function signersOf({ headers, body }, secrets, brand = 'postrider') {
  const [time, ...values] = headers[`${brand}-signature`].split(',');
  return values.map((value) => secrets.find((secret) => value === `v1=${hexSignature(secret, time.slice(2), body)}`));
}

export const isSignedWith = ({ headers, body }, secret, brand = 'postrider') =>
  headers[`x-${brand}-signature`] === `sha256=${hexSignature(secret, headers[`x-${brand}-timestamp`], body)}`;
