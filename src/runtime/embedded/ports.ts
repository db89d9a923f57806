import { readdir, readFile, readlink } from 'node:fs/promises';

const MOST_TRIES = 4;
const LISTENING = '0A';

export class PortTaken extends Error {}

/** A port that was free when it was chosen can be another process's by the time that a server binds it. */
export async function retryingTakenPorts<T>(start: (isFirstTry: boolean) => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await start(tries === 1);
    } catch (error) {
      if (!(error instanceof PortTaken) || tries === MOST_TRIES) throw error;
    }
  }
}

/** The TCP ports on which a process listens, those that it chose itself included. Only Linux tells. */
export async function listeningPorts(pid: number): Promise<number[]> {
  const files = await readdir(`/proc/${pid}/fd`).catch(() => []);
  const open = new Set(await Promise.all(files.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => ''))));
  const tables = await Promise.all(
    ['tcp', 'tcp6'].map((name) => readFile(`/proc/${pid}/net/${name}`, 'utf8').catch(() => '')),
  );
  return tables
    .flatMap((table) => table.split('\n'))
    .flatMap((line) => {
      const [, local = '', , state, , , , , , inode] = line.trim().split(/\s+/);
      return state === LISTENING && open.has(`socket:[${inode}]`) ? [Number.parseInt(local.slice(-4), 16)] : [];
    });
}
