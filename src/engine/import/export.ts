import type { Account } from '../../model/account.ts';
import { newAuditEntry } from '../../model/audit.ts';
import { clock } from '../../model/clock.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import type { AccountRecord, EndpointRecord } from '../../model/import/records.ts';
import type { Engine } from '../engine.ts';
import { fieldsOfAccount } from './account-values.ts';
import { fieldsOfEndpoint } from './endpoint-values.ts';

export function recordOfEndpoint(engine: Engine, endpoint: Endpoint): EndpointRecord {
  const old = endpoint.secrets.flatMap(({ sealed, expiresAt }) =>
    expiresAt && expiresAt > clock.date()
      ? { secret: engine.vault.open(sealed).toString(), expires_at: expiresAt.toISOString() }
      : [],
  );
  return {
    id: endpoint._id,
    alias: endpoint.importedId,
    fields: fieldsOfEndpoint(engine, endpoint),
    open_headers: endpoint.openHeaderNames ?? [],
    old_secrets: old,
    // A pause for failures would never end without its backlog.
    paused_reason: endpoint.pausedReason === 'exhausted' ? null : endpoint.pausedReason,
  };
}

/** For the operator's log, and not the customer's. It is written before any secret is given out. */
export async function recordExport({ store, author }: Engine, { id }: Account): Promise<void> {
  await store.audit.insert({
    ...newAuditEntry(author, null, { action: 'account.exported', objectId: id }),
    accountId: id,
  });
}

export async function exportAccount(engine: Engine, account: Account): Promise<AccountRecord> {
  const endpoints = await engine.store.endpoints.plain(account._id);
  await recordExport(engine, account);
  return { fields: fieldsOfAccount(account), endpoints: endpoints.map((each) => recordOfEndpoint(engine, each)) };
}
