import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { installOnce } from '../../src/runtime/embedded/install-cache.ts';

export const THIS_CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));

export const cliOf = (checkout: string): string => join(checkout, 'dist/cli.js');

/** A folder with that commit installed and built, kept in the cache. Undefined if the history lacks the commit. */
export async function buildCommit(name: string): Promise<string | undefined> {
  const here = execa({ cwd: THIS_CHECKOUT });
  const { failed, stdout: commit } = await here({ reject: false })`git rev-parse --verify ${`${name}^{commit}`}`;
  if (failed) return undefined;
  return installOnce(`postrider-${commit}`, async (dir) => {
    await mkdir(dir, { recursive: true });
    await here({ buffer: false })`git archive ${commit}`.pipe`tar -x -C ${dir}`;
    await execa({ cwd: dir })`${process.execPath} scripts/setup.js`;
  });
}
