import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Report } from './find-program.ts';

/**
 * Makes room in `dir` for the database of this version of the server. The server neither finishes a schema whose
 * creation was interrupted nor migrates another version's, so such a database is dropped. Workers start its
 * workflows again.
 */
export async function prepareDatabase(dir: string, version: string, report: Report) {
  const databaseDir = resolve(dir, 'temporal');
  const servedMark = resolve(databaseDir, 'has-served');
  const servedBy = await readFile(servedMark, 'utf8').catch(() => undefined);
  // An empty mark is from before versions were noted.
  const isOthers = Boolean(servedBy) && servedBy !== version;
  if (isOthers) report('Temporal: its version has changed, so it starts with an empty database; no webhook is lost');
  if (isOthers || servedBy === undefined) await rm(databaseDir, { recursive: true, force: true });
  await mkdir(databaseDir, { recursive: true, mode: 0o700 });
  return {
    file: resolve(databaseDir, 'temporal.db'),
    async noteServed() {
      if (servedBy !== version) await writeFile(servedMark, version);
    },
  };
}
