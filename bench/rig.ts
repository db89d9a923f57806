import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Cleanup } from '../src/runtime/cleanup.ts';
import { Ledger } from './load/ledger.ts';
import type { Options } from './options.ts';
import { startReceiver } from './receiver/receiver.ts';
import { openMongo } from './servers/mongo.ts';
import { type RedisBuild, startRedis } from './servers/redis.ts';
import { openTemporal } from './servers/temporal.ts';
import { now } from './support/clock.ts';
import { sum } from './support/lists.ts';
import { cpuSeconds, hasProc } from './support/usage.ts';

export type Rig = Awaited<ReturnType<typeof openRig>>;

const QUIET_WINDOW_MS = 400;
/** Idle servers and workers use some too, above all when emulated. */
const QUIET_CORES = 0.35;
const SETTLE_PATIENCE_MS = 10_000;

/** Progress goes to standard error, which leaves standard output to the tables. */
export const report = (line: string): void => console.error(`[${Math.round(process.uptime())} s] ${line}`);

/** The servers, the receiver and the ledger, and whatever scenarios build to share. */
export async function openRig(options: Options, cleanup: Cleanup) {
  const dir = await mkdtemp(join(tmpdir(), 'postrider-bench-'));
  cleanup.add(() => rm(dir, { recursive: true, force: true, maxRetries: 5 }));
  const ledger = new Ledger();
  const starts = [
    openMongo(dir, report, cleanup),
    openTemporal(dir, report, cleanup),
    startReceiver(dir, ledger, cleanup),
  ] as const;
  // All are let finish, so that one's failure leaves nothing of the others behind.
  await Promise.allSettled(starts);
  const [mongo, temporal, receiver] = await Promise.all(starts);

  const servers = [mongo.description, temporal.description];
  const busyPids = new Set([mongo.pid, temporal.pid].filter((pid) => pid !== undefined));
  const made = new Map<string, Promise<unknown>>();

  function shared<T>(key: string, make: () => Promise<T>): Promise<T> {
    if (!made.has(key)) made.set(key, make());
    return made.get(key) as Promise<T>;
  }

  const redis = (build: RedisBuild) =>
    shared(`redis ${build}`, async () => {
      const server = await startRedis({ dir: join(dir, `redis-${build}`), build, report });
      cleanup.add(server.kill);
      busyPids.add(server.pid);
      servers.push(server.description);
      return server;
    });

  /** Waits for background work to end, so that no measurement pays for the one before. */
  async function settle(): Promise<void> {
    if (!hasProc || options.quick) return sleep(QUIET_WINDOW_MS);
    const used = () => sum([...busyPids].map(cpuSeconds));
    for (const deadline = now() + SETTLE_PATIENCE_MS; now() < deadline; ) {
      const before = used();
      await sleep(QUIET_WINDOW_MS);
      if (used() - before < (QUIET_CORES * QUIET_WINDOW_MS) / 1000) return;
    }
    report('The servers did not go quiet; measuring all the same.');
  }

  return { options, dir, cleanup, ledger, mongo, temporal, receiver, servers, busyPids, shared, redis, settle };
}
