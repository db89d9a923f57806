import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { builtFile } from '../../src/model/built-file.ts';
import { startCommand } from './command.ts';
import { ADMIN_KEY } from './installation.ts';
import { SVIX_TOKEN } from './svix-server.ts';

export const runAt = (service, args, env = {}, input = '') =>
  startCommand([process.execPath, builtFile('cli.js'), ...args], {
    env: { POSTRIDER_URL: service.url, POSTRIDER_KEY: ADMIN_KEY, SVIX_AUTH_TOKEN: SVIX_TOKEN, ...env },
    input,
  }).ended;

/** The report as JSON, with the exit code. */
export async function reportOf(service, args, env) {
  const result = await runAt(service, [...args, '--json'], env);
  if (!result.stdout) throw new Error(result.stderr);
  return { ...JSON.parse(result.stdout), code: result.code };
}

export const importFrom = (svix, service, ...flags) =>
  reportOf(service, ['import', 'svix', '--from', svix.url, ...flags]);

export function temporaryFile(name) {
  const dir = mkdtempSync(join(tmpdir(), 'postrider-import-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  return join(dir, name);
}
