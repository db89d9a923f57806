import { createHash } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { type NewEvent, PostriderError, RawJson } from '../client/index.ts';
import { MAX_CALL_BYTES, MAX_EVENTS_PER_CALL } from '../model/event.ts';
import { Refusal } from '../model/refusal.ts';
import { counted } from '../model/text.ts';
import { type ApiOptions, connect } from './connect.ts';
import { eventLines } from './event-lines.ts';
import { AdvisedError } from './failure.ts';
import { openInput } from './open-input.ts';
import { note, printResult } from './output.ts';

export interface FileOptions extends ApiOptions {
  skipBadLines?: boolean;
  idempotencyKey?: string;
}

interface Batch {
  events: NewEvent[];
  lineNumbers: number[];
  characters: number;
}

/** At three bytes each, with one more line and the keys, this is well within a call. */
const BATCH_CHARACTERS = MAX_CALL_BYTES / 8;
const BAD_LINES_SHOWN = 20;
const RETRIES = 6;
const FORM_ADVICE =
  'Each line is one object, such as {"type":"a.b","data":{}}, and ends in LF or CRLF, with no list around them. ' +
  '--skip-bad-lines publishes the good ones.';

/** Reads the whole file before any of it is published. */
async function survey(file: FileHandle, { skipBadLines }: FileOptions) {
  const digest = createHash('sha256');
  let good = 0;
  let bad = 0;
  for await (const { number, text, read } of eventLines(file)) {
    digest.update(`${text}\n`);
    const event = read();
    if (!(event instanceof Refusal)) good++;
    else if (++bad <= BAD_LINES_SHOWN || skipBadLines) note(`line ${number}: ${event.message}`);
  }
  return { good, bad, digest: digest.digest('hex').slice(0, 32) };
}

/** Each event's key is its place in the file, so a second run finds it stored however the batches fall. */
async function* batchesOf(file: FileHandle, fileKey: string, { skipBadLines }: FileOptions): AsyncGenerator<Batch> {
  const empty = (): Batch => ({ events: [], lineNumbers: [], characters: 0 });
  let batch = empty();
  let place = 0;
  for await (const { number, text, read } of eventLines(file)) {
    place++;
    const event = read();
    if (event instanceof Refusal) {
      if (skipBadLines) continue;
      throw new Error(`line ${number} changed while the file was being published: ${event.message}`);
    }
    const idempotency_key = event.idempotency_key ?? `${fileKey}:${place}`;
    batch.events.push({ ...event, data: new RawJson(event.data), idempotency_key });
    batch.lineNumbers.push(number);
    batch.characters += text.length;
    if (batch.events.length < MAX_EVENTS_PER_CALL && batch.characters < BATCH_CHARACTERS) continue;
    yield batch;
    batch = empty();
  }
  if (batch.events.length > 0) yield batch;
}

/** The API names an event by its place in the batch. The user knows it by its line. */
function withLineNumber(error: Error, { lineNumbers }: Batch): Error {
  const place = error instanceof PostriderError && /^events\[(\d+)\]\.?/.exec(error.field ?? '');
  if (place) error.message = `line ${lineNumbers[Number(place[1])]}: ${error.message.replace(place[0], '')}`;
  return error;
}

/** On a terminal, the next line that is printed takes its place. */
function showProgress(published: number, total: number): void {
  process.stderr.write(`${published} of ${total} published${process.stderr.isTTY ? '\r' : '\n'}`);
}

export async function publishFile(path: string, options: FileOptions): Promise<void> {
  const client = connect(options, { retries: RETRIES });
  const file = await openInput(path);
  const { good, bad, digest } = await survey(file, options);
  if (bad > 0 && !options.skipBadLines) {
    throw new AdvisedError(new Error(`Found ${counted(bad, 'bad line')}, so nothing was published.`), FORM_ADVICE);
  }

  const fileKey = options.idempotencyKey || digest;
  let published = 0;
  try {
    for await (const batch of batchesOf(file, fileKey, options)) {
      if (published > 0) showProgress(published, good);
      await client.publishBatch(batch.events).catch((error) => {
        throw withLineNumber(error, batch);
      });
      published += batch.events.length;
    }
  } catch (error) {
    const again = `Run it again to go on without duplicates; if you edit a line, add --idempotency-key ${fileKey}`;
    throw new AdvisedError(error as Error, `${published} of ${good} are known to be published. ${again}`);
  }
  await file.close();

  const skipped = bad > 0 ? `, skipping ${counted(bad, 'bad line')},` : '';
  const summary = `Published ${counted(published, 'event')}${skipped} under the idempotency key ${fileKey}.`;
  printResult(options, { published, skipped: bad, idempotency_key: fileKey }, `${summary} A repeat adds nothing.`);
}
