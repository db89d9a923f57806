import { readFile } from 'node:fs/promises';
import { isIP } from 'node:net';

const SYSTEM_HOSTS_FILE =
  process.platform === 'win32' ? `${process.env.SystemRoot}\\System32\\drivers\\etc\\hosts` : '/etc/hosts';
const READ_AGAIN_MS = 5000;

function parseHosts(text: string): Map<string, string[]> {
  const addresses = new Map<string, string[]>();
  for (const line of text.toLowerCase().split('\n')) {
    const [address = '', ...names] = line.replace(/#.*/s, '').trim().split(/\s+/);
    if (!isIP(address)) continue;
    for (const name of names) addresses.set(name, [...(addresses.get(name) ?? []), address]);
  }
  return addresses;
}

/** Gives a function that finds a name's addresses in the hosts file. A missing file lists nothing. */
export function hostsFile(path = SYSTEM_HOSTS_FILE): (hostname: string) => Promise<string[] | undefined> {
  let hosts: Promise<Map<string, string[]>> | undefined;
  let readAt = 0;
  return async (hostname) => {
    if (!hosts || performance.now() - readAt > READ_AGAIN_MS) {
      readAt = performance.now();
      hosts = readFile(path, 'utf8').then(parseHosts, () => new Map());
    }
    return (await hosts).get(hostname.replace(/\.$/, ''));
  };
}
