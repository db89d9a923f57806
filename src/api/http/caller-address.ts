import type { IncomingMessage } from 'node:http';
import ipaddr from 'ipaddr.js';
import { isListed, type Network } from '../../model/address.ts';

/** Some proxies add the port. */
function addressIn(text: string | undefined): string | undefined {
  const bare = text?.trim().replace(/^\[(.*)](:\d+)?$|^([\d.]+):\d+$/, '$1$3') ?? '';
  return ipaddr.IPv4.isValidFourPartDecimal(bare) || ipaddr.IPv6.isValid(bare)
    ? ipaddr.process(bare).toString()
    : undefined;
}

/**
 * Each proxy adds its caller to the end of `X-Forwarded-For`, and a caller can write what it likes before that. So the
 * list is read backwards, only for as long as the one who wrote it is trusted.
 */
export function callerAddress({ socket, headers }: IncomingMessage, trustedProxies: Network[]): string | undefined {
  const forwarded = String(headers['x-forwarded-for'] ?? '').split(',');
  let address = addressIn(socket.remoteAddress);
  while (address && isListed(address, trustedProxies)) {
    const earlier = addressIn(forwarded.pop());
    if (!earlier) break;
    address = earlier;
  }
  return address;
}
