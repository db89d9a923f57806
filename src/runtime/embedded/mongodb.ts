import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, symlink, writeFile } from 'node:fs/promises';
import { totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import getPort from 'get-port';
import type { AnyOS } from 'mongodb-memory-server-core/lib/util/getos/index.js';
import { findProgram, type Program, type ProgramSpec } from './find-program.ts';
import { retryingTakenPorts } from './ports.ts';
import { advanceReplicaSet, asMember, REPLICA_SET, ROOT_USER } from './replica-set.ts';
import { LOOPBACK, type RunningServer, runServer, type ServerOptions } from './run-server.ts';

const DOWNLOAD_VERSION = '8.0.23';

/** The system whose download to ask for. MongoDB has no Arm build for Debian, where Ubuntu's of the same age runs. */
export function systemToDownloadFor(system: AnyOS, arch: string): AnyOS {
  if (arch !== 'arm64' || !('dist' in system)) return system;
  const family = [system.dist, ...(system.id_like ?? [])].join();
  if (!/debian/i.test(family) || /ubuntu/i.test(family)) return system;
  return { os: 'linux', dist: 'ubuntu', release: Number.parseInt(system.release, 10) === 11 ? '20.04' : '22.04' };
}

export const mongodProgram: ProgramSpec = {
  title: 'MongoDB',
  executable: 'mongod',
  condaPackage: 'mongodb=8.0',
  async isRecentEnough(path) {
    const { stdout } = await execa({ reject: false })`${path} --version`;
    return Number(/db version v(\d+)/.exec(stdout)?.[1]) >= 8;
  },
  download: {
    file: `mongod-${DOWNLOAD_VERSION}`,
    async into(dir) {
      const { DryMongoBinary, MongoBinary } = await import('mongodb-memory-server-core');
      const wanted = { version: DOWNLOAD_VERSION, downloadDir: dir };
      const { os, arch } = await DryMongoBinary.generateOptions(wanted);
      const path = await MongoBinary.getPath({ ...wanted, os: systemToDownloadFor(os, arch) });
      await mkdir(dir, { recursive: true });
      await symlink(path, join(dir, `mongod-${DOWNLOAD_VERSION}`));
    },
  },
  advice:
    'Install MongoDB 8.0 or later (https://www.mongodb.com/docs/manual/installation/), ' +
    'set MONGODB_URI to a replica set, or run everything with `docker compose up`.',
};

export interface MongoOptions extends Pick<ServerOptions, 'dir' | 'report' | 'signal'> {
  /** Take exactly this port, as a restart under running clients must. */
  port?: number | undefined;
}

export interface EmbeddedMongo extends RunningServer {
  uri: string;
  ports: [number];
  emulated: boolean;
}

/** Runs a one-member replica set that keeps its data, password and log in `dir`. */
export async function startMongo(options: MongoOptions): Promise<EmbeddedMongo> {
  const program = await findProgram(mongodProgram, options);
  const { keyFile, password } = await ensureMongoPassword(options.dir);
  return retryingTakenPorts(async () => {
    const port = options.port ?? (await getPort({ host: LOOPBACK }));
    const isReady = () => asMember(port, password, (admin) => advanceReplicaSet(admin, [port], password));
    const server = await runMongod({ ...options, program, port, keyFile, isReady });
    const uri = `mongodb://${ROOT_USER}:${password}@${LOOPBACK}:${port}/postrider?authSource=admin&directConnection=true`;
    return { ...server, uri, ports: [port], emulated: program.emulated };
  });
}

/** The password generated for `dir`. Its file is also the key file, which a replica set with passwords must have. */
export async function ensureMongoPassword(dir: string): Promise<{ keyFile: string; password: string }> {
  const keyFile = resolve(dir, 'mongodb-password');
  if (!existsSync(keyFile)) {
    await mkdir(dir, { recursive: true, mode: 0o700 });
    await writeFile(`${keyFile}.new`, randomBytes(24).toString('hex'), { mode: 0o600, flush: true });
    await rename(`${keyFile}.new`, keyFile);
  }
  return { keyFile, password: (await readFile(keyFile, 'utf8')).trim() };
}

export interface MongodOptions extends Pick<ServerOptions, 'dir' | 'report' | 'signal' | 'isReady'> {
  program: Program;
  port: number;
  keyFile: string;
  moreArguments?: string[];
}

/**
 * MongoDB's cache takes half of the memory by default, and this one an eighth. Its limits on changed pages are shares of
 * the cache, so they are four times the defaults. With less room, a flood has MongoDB evict the same pages over and over.
 */
export function cacheArguments(memoryBytes: number): string[] {
  const cacheGb = Math.max(0.5, memoryBytes / 2 ** 30 / 8);
  const limits =
    'eviction_dirty_target=20,eviction_dirty_trigger=80,eviction_updates_target=10,eviction_updates_trigger=40';
  return ['--wiredTigerCacheSizeGB', cacheGb.toFixed(2), '--wiredTigerEngineConfigString', limits];
}

/** Runs one member of a replica set. */
export async function runMongod(options: MongodOptions): Promise<RunningServer> {
  const { program, port, keyFile, moreArguments = [], ...server } = options;
  const dbPath = resolve(server.dir, 'mongodb');
  await mkdir(dbPath, { recursive: true, mode: 0o700 });
  const command = [
    ...program.command,
    ...['--dbpath', dbPath, '--replSet', REPLICA_SET, '--keyFile', keyFile],
    ...['--bind_ip', LOOPBACK, '--port', String(port), '--nounixsocket'],
    ...cacheArguments(Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY)),
    // The default takes a twentieth of the disk.
    ...['--oplogSize', '512'],
    '--quiet',
    '--setParameter=enableLocalhostAuthBypass=false',
    '--setParameter=diagnosticDataCollectionEnabled=false',
    // The default gives clients 15 s to move to another member.
    '--setParameter=shutdownTimeoutMillisForSignaledShutdown=0',
    ...moreArguments,
  ];
  // Keeps its allocator off a kernel feature that crashes it on some Linux releases (SERVER-121912).
  const env = { GLIBC_TUNABLES: 'glibc.pthread.rseq=1' };
  return runServer({ ...server, name: 'mongod', command, env });
}
