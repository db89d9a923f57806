import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { findOnPath, findProgram } from '../../src/runtime/embedded/find-program.ts';
import { installOnce } from '../../src/runtime/embedded/install-cache.ts';
import { unpackFromApt } from '../../src/runtime/embedded/installers.ts';

const runnerOf =
  ([program, ...first]) =>
  (...args) =>
    execFileSync(program, [...first, ...args], { encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });

export async function findHelm() {
  const spec = { title: 'Helm', executable: 'helm', condaPackage: 'kubernetes-helm', emulatedCpu: 'Nehalem' };
  return runnerOf((await findProgram({ ...spec, advice: 'Put it on the PATH.' }, { report: console.log })).command);
}

/** Debian's is unpacked and not installed, which would start a server. */
export async function findPromtool() {
  const file = './usr/bin/promtool';
  const unpack = (dir) => unpackFromApt(dir, 'prometheus', [file]);
  return runnerOf([findOnPath('promtool') ?? join(await installOnce('promtool', unpack), file)]);
}
