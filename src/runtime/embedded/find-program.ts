import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { installOnce, isInstalled } from './install-cache.ts';
import { installFromCondaForge, installX86FromCondaForge, unpackFromApt } from './installers.ts';

export type Report = (line: string) => void;

export interface ProgramSpec {
  /** The name in messages, such as `MongoDB`. */
  title: string;
  executable: string;
  condaPackage: string;
  /** The processor that QEMU imitates. The default has every feature, which some programs need. */
  emulatedCpu?: string;
  /** Whether a copy found on PATH is recent enough. */
  isRecentEnough?(path: string): Promise<boolean>;
  /** The makers' own build: `into` leaves the executable at `file` inside `dir`. */
  download?: { file: string; into(dir: string): Promise<unknown> };
  /** What to tell a user for whom nothing worked. */
  advice: string;
}

export interface Program {
  /** The executable and any arguments that must come before the program's own. */
  command: string[];
  emulated: boolean;
}

interface Source {
  origin: string;
  cacheKey: string;
  emulated: boolean;
  canInstall: boolean;
  install(dir: string): Promise<unknown>;
  commandIn(dir: string): Promise<string[]>;
}

/** Finds a program on PATH, else in the cache, else installs it there. `only` is for comparing like with like. */
export async function findProgram(
  spec: ProgramSpec,
  { report, only }: { report: Report; only?: 'native' | 'emulated' },
): Promise<Program> {
  const path = only === 'emulated' ? undefined : findOnPath(spec.executable);
  if (path) {
    if ((await spec.isRecentEnough?.(path)) ?? true) {
      report(`${spec.title}: using ${path}`);
      return { command: [path], emulated: false };
    }
    report(`${spec.title}: passing over ${path}, which is too old or does not run`);
  }

  const sources = sourcesOf(spec).filter(({ emulated }) => !only || emulated === (only === 'emulated'));
  const installed = sources.filter(({ cacheKey }) => isInstalled(cacheKey));
  const installable = sources.filter((source) => source.canInstall && !installed.includes(source));
  if (installed.length === 0) report(`${spec.title}: installing into the cache folder; this happens once`);

  const failures: string[] = [];
  for (const { origin, cacheKey, emulated, install, commandIn } of [...installed, ...installable]) {
    try {
      const command = await commandIn(await installOnce(cacheKey, install));
      report(`${spec.title}: using ${origin}`);
      return { command, emulated };
    } catch (error) {
      failures.push(`Tried ${origin}:\n${String(error).trim().slice(-600).replaceAll(/^/gm, '    ')}`);
    }
  }
  throw new Error([`${spec.title} is not on PATH and could not be installed.`, ...failures, spec.advice].join('\n'));
}

/** With these features, the C library copies memory in ways that are fast on silicon and slow to emulate. */
const EMULATED_CPU = 'max,-erms,-fsrm,-avx2';

function sourcesOf({ executable, condaPackage, emulatedCpu = EMULATED_CPU, download }: ProgramSpec): Source[] {
  const hasMicromamba = findOnPath('micromamba') !== undefined;
  const sources: Source[] = [
    {
      origin: "conda-forge's build",
      cacheKey: `conda-${condaPackage}`,
      emulated: false,
      canInstall: hasMicromamba,
      install: (dir) => installFromCondaForge(dir, condaPackage),
      commandIn: async (dir) => [join(dir, 'bin', executable)],
    },
    {
      origin: "conda-forge's x86-64 build under QEMU, which is several times slower than a native one",
      cacheKey: `conda-x86-${condaPackage}`,
      emulated: true,
      canInstall: hasMicromamba && process.platform === 'linux' && process.arch === 'arm64',
      install: (dir) => installX86FromCondaForge(dir, condaPackage),
      commandIn: async (dir) => [
        await findQemu(),
        ...['-cpu', emulatedCpu, '-L', join(dir, 'x86_64-conda-linux-gnu/sysroot')],
        join(dir, 'bin', executable),
      ],
    },
  ];
  if (download) {
    sources.push({
      origin: "its makers' download",
      cacheKey: `download-${download.file}`,
      emulated: false,
      canInstall: true,
      install: download.into,
      commandIn: async (dir) => [join(dir, download.file)],
    });
  }
  return sources;
}

async function findQemu(): Promise<string> {
  const file = './usr/bin/qemu-x86_64-static';
  const unpack = (dir: string) => unpackFromApt(dir, 'qemu-user-static', [file]);
  return findOnPath('qemu-x86_64-static') ?? findOnPath('qemu-x86_64') ?? join(await installOnce('qemu', unpack), file);
}

export function findOnPath(executable: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(folder, executable)).find(isExecutableFile);
}

function isExecutableFile(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
