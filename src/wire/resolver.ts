import { lookup, Resolver } from 'node:dns/promises';
import pLimit from 'p-limit';
import { orLate } from '../model/or-late.ts';
import { hostsFile } from './hosts-file.ts';

/** Gives a name's addresses, which may be none. Rejects with the code `ENOTFOUND` if the name does not exist. */
export type Resolve = (hostname: string) => Promise<string[]>;

/** Some name servers never answer a question for IPv6 addresses. */
const IPV6_PATIENCE_MS = 300;
/** Longer, as many machines cannot reach an IPv6 address at all. */
const IPV4_PATIENCE_MS = 2000;
const SYSTEM_PATIENCE_MS = 5000;
/** Each may be tried in turn, and one answer can hold thousands. */
const MAX_ADDRESSES_PER_FAMILY = 16;

const askSystem: Resolve = async (hostname) => (await lookup(hostname, { all: true })).map(({ address }) => address);

/** Lets one look-up run at a time, and gives up on one that waits or runs too long. */
function inTurn(resolve: Resolve): Resolve {
  const limit = pLimit(1);
  return async (hostname) => {
    const deadline = performance.now() + SYSTEM_PATIENCE_MS;
    const asked = limit(() => (performance.now() < deadline ? resolve(hostname) : undefined));
    const addresses = await orLate(asked, SYSTEM_PATIENCE_MS);
    if (!addresses) throw new Error('The look-up took too long.');
    return addresses;
  };
}

/** Undefined after a prompt "no". */
async function askDns(dns: Resolver, hostname: string): Promise<string[] | undefined> {
  const [ipv4, ipv6] = [dns.resolve4(hostname), dns.resolve6(hostname)];
  // An alias of a name that has no address of the family gives an empty list, not an error.
  const withAddresses = [ipv4, ipv6].map(async (answer) => ((await answer).length > 0 ? answer : Promise.reject()));
  try {
    await Promise.any(withAddresses);
  } catch (error) {
    const errors: (NodeJS.ErrnoException | undefined)[] = (error as AggregateError).errors;
    const slow = errors.find((each) => each?.code === 'ETIMEOUT' || each?.code === 'ESERVFAIL');
    if (slow) throw slow;
    return errors.includes(undefined) ? [] : undefined;
  }
  const answers = [orLate(ipv4, IPV4_PATIENCE_MS), orLate(ipv6, IPV6_PATIENCE_MS)];
  const families = await Promise.all(answers.map((answer) => answer.catch(() => undefined)));
  return families.flatMap((addresses = []) => addresses.slice(0, MAX_ADDRESSES_PER_FAMILY));
}

/**
 * Looks in the hosts file, and then asks DNS directly: the system's look-up shares four threads with the whole process,
 * and a few slow names would block every endpoint. The system is asked only for what it alone may know, such as a name
 * in a search domain.
 */
export function systemResolver({
  dns = new Resolver({ timeout: 2500, tries: 2 }),
  hosts = hostsFile(),
  system = askSystem,
} = {}): Resolve {
  // A customer's name server can say "no" at once, and then keep the system waiting.
  const systemInTurn = inTurn(system);
  return async (hostname) => {
    const listed = await hosts(hostname);
    if (listed) return listed;
    if (!hostname.includes('.')) return system(hostname);
    return (await askDns(dns, hostname)) ?? systemInTurn(hostname);
  };
}
