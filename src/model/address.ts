import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;
export type Network = [Address, number];

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');
// Azure's host agent answers on an address that is public by every table.
const AZURE_HOST_AGENT = '168.63.129.16';
const KIND_BY_RANGE: Record<string, string> = {
  loopback: 'a loopback',
  private: 'a private',
  uniqueLocal: 'a private',
  linkLocal: 'a link-local or cloud metadata',
  carrierGradeNat: 'a shared',
  multicast: 'a multicast',
};

/** A network in CIDR form, or a bare address as one host. */
export function parseNetwork(text: string): Network {
  const [, base = '', bits] = /^([^/%]*)(?:\/(0|[1-9]\d*))?$/.exec(text) ?? [];
  // ipaddr.js also takes short, octal and hex forms, and would read 192.168.1/24 as 192.168.0.1/24.
  const family = isIP(base);
  const allBits = family === 4 ? 32 : 128;
  const prefix = Number(bits ?? allBits);
  if (family === 0 || prefix > allBits) {
    throw new Error(`${text} is not an address or a network written in full, such as 192.168.1.0/24.`);
  }
  // Addresses are compared in their IPv4 form, so a network of IPv4-mapped ones must be in that form too.
  const address = prefix >= 96 ? ipaddr.process(base) : ipaddr.parse(base);
  return [address, family === 6 && address.kind() === 'ipv4' ? prefix - 96 : prefix];
}

const within = (address: Address, [base, bits]: Network) => address.kind() === base.kind() && address.match(base, bits);

export function isListed(text: string, networks: Network[]): boolean {
  const address = ipaddr.process(text);
  return networks.some((network) => within(address, network) || within(behindNat64(address), network));
}

/** A connection to the unspecified address, such as 0.0.0.0, reaches this machine too. */
export const isThisMachine = (text: string) => ['loopback', 'unspecified'].includes(ipaddr.process(text).range());

/** The IPv4 address that a NAT64 gateway would pass a connection on to, or else the address itself. */
function behindNat64(address: Address): Address {
  return within(address, NAT64) ? ipaddr.fromByteArray(address.toByteArray().slice(12)) : address;
}

/** What kind of address this is, as in "a private", unless it is public. */
export function nonPublicKind(text: string): string | undefined {
  const address = behindNat64(ipaddr.process(text));
  const range = address.range();
  if (range !== 'unicast') return KIND_BY_RANGE[range] ?? 'a reserved';
  if (address.kind() === 'ipv6' && !within(address, GLOBAL_IPV6)) return 'a reserved';
  return address.toString() === AZURE_HOST_AGENT ? 'a cloud metadata' : undefined;
}
