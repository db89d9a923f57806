import { closeSync, openSync } from 'node:fs';
import { copyFile, readFile, rename, stat, truncate } from 'node:fs/promises';

const MAX_BYTES = 4 * 1024 * 1024;
const CHECK_EVERY_MS = 5_000;

export interface ServerLog {
  /** The server appends to this itself, so a busy or frozen service never blocks it on a full pipe. */
  fd: number;
  /** Empty if the file has been removed. */
  read(): Promise<string>;
  close(): void;
}

/** Starts `file` afresh. What it held, and later what outgrows the limit, replaces `<file>.1`. */
export async function openServerLog(file: string): Promise<ServerLog> {
  const previous = `${file}.1`;
  await rename(file, previous).catch(() => {});
  const fd = openSync(file, 'a', 0o600);

  const rotateIfFull = async () => {
    if ((await stat(file)).size < MAX_BYTES) return;
    await copyFile(file, previous);
    await truncate(file);
  };
  const timer = setInterval(() => rotateIfFull().catch(() => {}), CHECK_EVERY_MS).unref();

  return {
    fd,
    read: () => readFile(file, 'utf8').catch(() => ''),
    close() {
      clearInterval(timer);
      closeSync(fd);
    },
  };
}
