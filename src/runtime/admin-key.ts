import ipaddr from 'ipaddr.js';
import { adminKeyFile, generatedAdminKey } from './generated-keys.ts';

const LEAST_LENGTH = 20;

const isLoopback = (host: string) =>
  host.toLowerCase() === 'localhost' || (ipaddr.isValid(host) && ipaddr.process(host).range() === 'loopback');

/** A key that could be guessed is refused wherever another machine can try. `source` says where it came from. */
export function checkAdminKey(key: string, host: string, source: string): void {
  if (key.length >= LEAST_LENGTH || isLoopback(host)) return;
  throw new Error(
    `${source} must be at least ${LEAST_LENGTH} characters, since POSTRIDER_HOST ${host} is not loopback. ` +
      'Make one with `openssl rand -hex 32`, and give it to the programs that use the old one.',
  );
}

/** The key that was set, or else the one in the data folder, which a person may have edited. */
export async function adminKeyOf(settings: { adminKey: string | undefined; dataDir: string; host: string }) {
  if (settings.adminKey) return settings.adminKey;
  const key = await generatedAdminKey(settings.dataDir);
  checkAdminKey(key, settings.host, `The key in ${adminKeyFile(settings.dataDir)}`);
  return key;
}
