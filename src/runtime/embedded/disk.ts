import { statfs } from 'node:fs/promises';
import { resolve } from 'node:path';

const MB = 1_000_000;
/** MongoDB takes its journal 100 MB at a time, so it fails well before the last byte has gone. */
const LEAST_FREE_BYTES = 200 * MB;
const NO_ROOM = /no space left on device|disk quota exceeded|disk is full/i;

/** A sentence on the disk under `dir`, if it may be why a server failed. A full disk can cut the server's log short. */
export async function diskTrouble(dir: string, log: string): Promise<string | undefined> {
  const disk = await statfs(dir).catch(() => undefined);
  if (NO_ROOM.test(log)) return `The disk that holds ${resolve(dir)} ran out of space.`;
  if (!disk || disk.bavail * disk.bsize >= LEAST_FREE_BYTES) return undefined;
  return `The disk that holds ${resolve(dir)} has only ${Math.floor((disk.bavail * disk.bsize) / MB)} MB free.`;
}
