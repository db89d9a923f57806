import { randomUUID } from 'node:crypto';
import type { Schemas } from '../client/index.ts';
import type { ReplaySelection } from '../model/replay.ts';
import { type ApiOptions, connect } from './connect.ts';
import { AdvisedError, EXIT } from './failure.ts';
import { type ListOptions, pageSize, printList } from './listing.ts';
import { counted, printResult } from './output.ts';

type Endpoint = Schemas['Endpoint'];

function stateOf({ enabled, status, paused_reason, failing_since }: Endpoint): string {
  if (!enabled) return 'disabled';
  if (status === 'paused') return `paused (${paused_reason})`;
  return failing_since ? 'failing' : 'active';
}

function printState(options: ApiOptions, endpoint: Endpoint, more = ''): void {
  const { id, backlog } = endpoint;
  printResult(options, endpoint, `${id} is ${stateOf(endpoint)}, with ${counted(backlog, 'event')} waiting.${more}`);
}

export function list(options: ListOptions & { status?: Endpoint['status']; failing?: true; allAccounts?: true }) {
  const { status, failing, allAccounts } = options;
  const query = { status, failing, all_accounts: allAccounts, limit: pageSize(options) };
  return printList(options, connect(options).list('GET /v1/webhook_endpoints', { query }), {
    ID: (endpoint) => endpoint.id,
    ...(allAccounts && { ACCOUNT: (endpoint: Endpoint) => endpoint.account_id }),
    STATE: stateOf,
    BACKLOG: (endpoint) => endpoint.backlog,
    URL: (endpoint) => endpoint.url,
    DESCRIPTION: (endpoint) => endpoint.description,
  });
}

export async function pause(id: string, options: ApiOptions): Promise<void> {
  printState(options, await connect(options).request('POST /v1/webhook_endpoints/{id}/pause', { path: { id } }));
}

export async function resume(id: string, options: ApiOptions & { from?: 'stopped' | 'now' }): Promise<void> {
  const call = { path: { id }, body: { from: options.from } };
  const endpoint = await connect(options).request('POST /v1/webhook_endpoints/{id}/resume', call);
  const skipped = endpoint.resumed
    ? ` Skipped ${counted(endpoint.dropped, 'event')}.`
    : ' It was not paused, so nothing was skipped.';
  printState(options, endpoint, options.from === 'now' ? skipped : '');
}

export async function retry(id: string, options: ApiOptions): Promise<void> {
  const result = await connect(options).request('POST /v1/webhook_endpoints/{id}/retry', { path: { id } });
  printResult(options, result, `Deliveries made due: ${result.retried}.`);
}

export async function test(id: string, options: ApiOptions & { type?: string }): Promise<void> {
  const call = { path: { id }, body: { type: options.type } };
  const result = await connect(options).request('POST /v1/webhook_endpoints/{id}/test', call);
  const { delivered, status_code, seconds, error } = result;
  printResult(options, result, delivered ? `Delivered: ${status_code} in ${seconds} s.` : `Not delivered: ${error}`);
  if (!delivered) process.exitCode = EXIT.failed;
}

export async function replay(
  id: string,
  options: ApiOptions & { since: string; until?: string; only?: ReplaySelection; dryRun?: true },
): Promise<void> {
  const client = connect(options);
  const { since, until, only, dryRun } = options;
  let queued = 0;
  let cursor: string | null = null;
  do {
    const call = { path: { id }, body: { since, until, only, cursor, dry_run: dryRun }, idempotencyKey: randomUUID() };
    const part: { queued: number; next_cursor: string | null } = await client
      .request('POST /v1/webhook_endpoints/{id}/replay', call)
      .catch((error) => {
        throw queued > 0 && !dryRun
          ? new AdvisedError(error, `Queued before that: ${counted(queued, 'event')}.`)
          : error;
      });
    queued += part.queued;
    cursor = part.next_cursor;
  } while (cursor);
  printResult(options, { queued }, `${dryRun ? 'Would queue' : 'Queued'} ${counted(queued, 'event')}.`);
}
