import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { diskTrouble } from './disk.ts';
import type { Report } from './find-program.ts';
import { PortTaken } from './ports.ts';
import { recordedLivePid, recordProcess } from './process-record.ts';
import { openServerLog } from './server-log.ts';

export const LOOPBACK = '127.0.0.1';

const START_TIMEOUT_MS = 180_000;
const STOP_TIMEOUT_MS = 15_000;
const POLL_MS = 100;

// The shell becomes the server, after forking a watcher that kills it when our end of its standard input closes. The
// system closes that however we exit, so this needs no signal handler and covers `kill -9` too.
const DIE_WITH_PARENT = 'exec 3<&0 </dev/null; (read -r _ <&3; kill -s KILL 0) & exec "$@" 3<&-';

export interface ServerOptions {
  /** Names `<name>.log` and `<name>.pid` in `dir`. */
  name: string;
  dir: string;
  command: string[];
  env?: Record<string, string>;
  report: Report;
  /** Calls the start off. */
  signal?: AbortSignal | undefined;
  /** Asked again and again until true. A rejection means "not yet". */
  isReady(readLog: () => Promise<string>): Promise<boolean>;
}

export interface RunningServer {
  name: string;
  pid: number;
  /** Resolves, with what happened, if the server ends unasked. */
  died: Promise<string>;
  /** Asks the server to shut down, and kills it if it takes too long. */
  stop(): Promise<void>;
  /** Ends the server as a crash would. */
  kill(): Promise<void>;
}

/** Runs a server that cannot outlive this process, and resolves once it is ready. */
export async function runServer(options: ServerOptions): Promise<RunningServer> {
  const { name, dir, command, env, report, isReady } = options;
  await mkdir(dir, { recursive: true, mode: 0o700 });
  await endLeftoverServer({ name, dir });
  const logFile = join(dir, `${name}.log`);
  const log = await openServerLog(logFile);
  const child = spawn('/bin/sh', ['-c', DIE_WITH_PARENT, name, ...command], {
    // Its own session keeps the terminal's Ctrl-C from it, so that the service can drain first.
    detached: true,
    stdio: ['pipe', log.fd, log.fd],
    env: { ...process.env, ...env },
  });
  await once(child, 'spawn');
  const pid = child.pid as number;

  let shouldBeRunning = false;
  let ending: string | undefined;
  const exited = once(child, 'exit').then(([code, signal]) => {
    ending = signal ? `was ended by ${signal}` : `exited with code ${code}`;
    log.close();
  });
  const died = new Promise<string>((resolve) => {
    exited.then(async () => {
      if (!shouldBeRunning) return;
      report(`${name} ${ending}; see ${logFile}`);
      const disk = await diskTrouble(dir, await log.read());
      // Unless it has been told to stop meanwhile.
      if (shouldBeRunning) resolve([`${name} ${ending}.`, disk].join(' ').trim());
    });
  });

  async function end(signal: NodeJS.Signals): Promise<void> {
    shouldBeRunning = false;
    child.ref();
    child.kill(signal);
    const impatience = setTimeout(() => child.kill('SIGKILL'), STOP_TIMEOUT_MS);
    await exited;
    clearTimeout(impatience);
  }

  try {
    await recordProcess(pidFileOf(dir, name), pid);
    await pollUntil(
      () => isReady(log.read),
      () => ending ?? (options.signal?.aborted ? 'was called off' : undefined),
    );
  } catch (cause) {
    await end('SIGKILL');
    // The whole log is searched, as a panic's stack can push its first line out of the tail.
    const text = await log.read();
    const Failure = /address already in use/i.test(text) ? PortTaken : Error;
    const sentences = [
      `${name} did not start: ${(cause as Error).message}.`,
      await diskTrouble(dir, text),
      `The end of ${logFile}:\n${tailOf(text)}`,
    ];
    throw new Failure(sentences.filter(Boolean).join(' '), { cause });
  }

  shouldBeRunning = true;
  child.unref();
  return { name, pid, died, stop: () => end('SIGTERM'), kill: () => end('SIGKILL') };
}

/** Ends the server of an earlier run in `dir`, should it have outlived its watcher. Our servers survive a crash. */
export async function endLeftoverServer({ name, dir }: { name: string; dir: string }): Promise<void> {
  const pidFile = pidFileOf(dir, name);
  await pollUntil(async () => {
    const pid = await recordedLivePid(pidFile);
    if (pid) process.kill(pid, 'SIGKILL');
    return !pid;
  });
}

/** Polls until `isDone`, or fails once `whyHopeless` gives a reason or time runs out. */
export async function pollUntil(isDone: () => Promise<boolean>, whyHopeless?: () => string | undefined): Promise<void> {
  const deadline = Date.now() + START_TIMEOUT_MS;
  let lastError = '';
  for (;;) {
    const done = await isDone().catch((error) => {
      lastError = ` (${error})`;
      return false;
    });
    const reason = whyHopeless?.();
    if (reason) throw new Error(`it ${reason}`);
    if (done) return;
    if (Date.now() > deadline) throw new Error(`gave up waiting after ${START_TIMEOUT_MS / 1000} s${lastError}`);
    await sleep(POLL_MS);
  }
}

const tailOf = (log: string) => log.trimEnd().split('\n').slice(-20).join('\n').slice(-6_000);

const pidFileOf = (dir: string, name: string) => join(dir, `${name}.pid`);
