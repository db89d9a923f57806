import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import envPaths from 'env-paths';

interface SignIn {
  key: string;
  expires_at: string | null;
}

/** One file for each service, so that a sign-in is sent only to the service that gave it. */
function fileFor(url: string): string {
  const name = createHash('sha256').update(new URL(url).href.replace(/\/+$/, '')).digest('hex').slice(0, 16);
  return join(envPaths('postrider', { suffix: '' }).config, 'sign-ins', `${name}.json`);
}

export function saveSignIn(url: string, { key, expires_at }: SignIn): void {
  const file = fileFor(url);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(file, JSON.stringify({ url, key, expires_at }), { mode: 0o600 });
}

export function savedSignIn(url: string): SignIn | undefined {
  try {
    return JSON.parse(readFileSync(fileFor(url), 'utf8'));
  } catch {
    return undefined;
  }
}

export const forgetSignIn = (url: string) => rmSync(fileFor(url), { force: true });
