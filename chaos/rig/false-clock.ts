import { renameSync, writeFileSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { installOnce } from '../../src/runtime/embedded/install-cache.ts';
import { unpackFromApt } from '../../src/runtime/embedded/installers.ts';

/** Debian's libfaketime, which deceives native code too. Undefined where it cannot be had. */
export async function findFakeTime(): Promise<string | undefined> {
  const unpack = (into: string) => unpackFromApt(into, 'libfaketime', ['./usr/lib']);
  const dir = await installOnce('libfaketime', unpack).catch(() => undefined);
  const file = dir && (await readdir(dir, { recursive: true })).find((path) => path.endsWith('libfaketimeMT.so.1'));
  return dir && file && join(dir, file);
}

/** One process's clock. As when a real one is set, its timers are not affected. */
export function falseClock(library: string, file: string, aheadSeconds: number) {
  /** The process sees it within a second. */
  function set(seconds: number): void {
    writeFileSync(`${file}.new`, `${seconds < 0 ? '' : '+'}${seconds}\n`);
    renameSync(`${file}.new`, file);
  }
  set(aheadSeconds);
  const env = {
    LD_PRELOAD: library,
    FAKETIME_TIMESTAMP_FILE: file,
    FAKETIME_CACHE_DURATION: '1',
    FAKETIME_DONT_FAKE_MONOTONIC: '1',
  };
  return { env, set };
}
