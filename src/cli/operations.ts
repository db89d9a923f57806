import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Postrider, Schemas } from '../client/index.ts';
import { counted } from '../model/text.ts';
import { type ApiOptions, connect } from './connect.ts';
import { EXIT } from './failure.ts';
import { fieldsFrom } from './fields.ts';
import { type ListOptions, pageSize, printList } from './listing.ts';
import { note, print, printJson, printResult, printTable } from './output.ts';

type Operation = Schemas['Operation'];
type NewOperation = Schemas['NewOperation'];

const BAR_WIDTH = 30;
const LOOK_EVERY_MS = 1000;

interface StartOptions extends ApiOptions {
  accounts?: string;
  needsAttention?: true;
  pausedReason?: string;
  error?: string;
  host?: string;
  failedSince?: string;
  all?: true;
  perSecond?: number;
  dryRun?: true;
  wait: boolean;
}

const selectionOf = (options: StartOptions) => ({
  // Whoever names an account, in any way, does not mean the whole fleet.
  accounts: (options.accounts ?? (options.account || undefined))?.split(','),
  needs_attention: options.needsAttention,
  paused_reason: options.pausedReason?.split(','),
  error: options.error,
  host: options.host,
  failed_since: options.failedSince,
  all: options.all,
});

function progressLine({ endpoints, done, failed_count }: Operation): string {
  const filled = Math.floor((BAR_WIDTH * (done + failed_count)) / (endpoints || 1));
  return `[${'#'.repeat(filled).padEnd(BAR_WIDTH)}] ${done} of ${endpoints} done, ${failed_count} failed`;
}

async function follow(client: Postrider, started: Operation): Promise<Operation> {
  let operation = started;
  for (let shown = ''; operation.status === 'running'; ) {
    const line = progressLine(operation);
    if (process.stderr.isTTY) process.stderr.write(`\r${line}`);
    else if (line !== shown) note(line);
    shown = line;
    await sleep(LOOK_EVERY_MS);
    operation = await client.request('GET /v1/operations/{id}', { path: { id: operation.id } });
  }
  if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  return operation;
}

async function report(client: Postrider, options: ApiOptions, operation: Operation): Promise<void> {
  const { id, status, endpoints, done, failed_count, events, action } = operation;
  if (options.json) return printJson(operation);
  const moved = events > 0 ? ` It ${action === 'replay' ? 'queued' : 'skipped'} ${counted(events, 'event')}.` : '';
  print(`${id} is ${status}: ${done} of ${counted(endpoints, 'endpoint')} done, ${failed_count} failed.${moved}`);
  const rows = [];
  for await (const failure of client.list('GET /v1/operations/{id}/failures', { path: { id }, query: { limit: 1000 } }))
    rows.push([failure.account_id, failure.endpoint_id, failure.reason]);
  printTable(rows);
}

export async function start(action: NewOperation['action'], fields: string[], options: StartOptions): Promise<void> {
  const client = connect(options);
  const body = { action, select: selectionOf(options), with: fieldsFrom(fields), per_second: options.perSecond };
  const post = (dry_run: boolean) =>
    client.request('POST /v1/operations', { body: { ...body, dry_run } as NewOperation, idempotencyKey: randomUUID() });

  const counts = await post(true);
  const events = `${counted(counts.events, 'event')} ${action === 'replay' ? 'to queue' : 'waiting'}`;
  const inWords = `That selects ${counted(counts.endpoints, 'endpoint')}, with ${events}.`;
  if (options.dryRun || counts.endpoints === 0) return printResult(options, counts, inWords);
  note(inWords);

  const started = (await post(false)) as Operation;
  if (!options.wait) return printResult(options, started, started.id);
  note(`It goes on without this command. To stop it: postrider operations cancel ${started.id}`);
  const ended = await follow(client, started);
  await report(client, options, ended);
  if (ended.done < ended.endpoints) process.exitCode = EXIT.failed;
}

export const list = (options: ListOptions) =>
  printList(options, connect(options).list('GET /v1/operations', { query: { limit: pageSize(options) } }), {
    ID: (operation) => operation.id,
    STARTED: (operation) => operation.created_at,
    BY: (operation) => operation.started_by,
    ACTION: (operation) => operation.action,
    STATUS: (operation) => operation.status,
    ENDPOINTS: (operation) => operation.endpoints,
    DONE: (operation) => operation.done,
    FAILED: (operation) => operation.failed_count,
  });

export async function show(id: string, options: ApiOptions & { wait?: true }): Promise<void> {
  const client = connect(options);
  const operation = await client.request('GET /v1/operations/{id}', { path: { id } });
  await report(client, options, options.wait ? await follow(client, operation) : operation);
}

export async function cancel(id: string, options: ApiOptions): Promise<void> {
  const client = connect(options);
  await report(client, options, await client.request('POST /v1/operations/{id}/cancel', { path: { id } }));
}
