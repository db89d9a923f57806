import { MAX_ENDPOINTS, OPERATOR_ACCOUNT } from '../../model/account.ts';
import type { AuditEntry } from '../../model/audit.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import { storedJson, toJsonBytes } from '../../model/raw-json.ts';
import { typeMatcher } from '../../model/type-pattern.ts';
import { accountNamed } from '../control/accounts.ts';
import type { Engine } from '../engine.ts';

const TYPE = 'audit.recorded';
const PAGE = 200;

/** An endpoint that takes every notice, such as a pager, does not turn these on. */
const asksForThem = ({ enabled, events }: Endpoint) =>
  enabled && events?.some((pattern) => pattern.startsWith('audit.') && typeMatcher(pattern)(TYPE));

/** An account's own values stay out, since a notice outlasts the account. */
function eventOf(entry: AuditEntry) {
  const { _id: id, action, accountId, objectId, keyId, keyName, actor = null, address = null, createdAt } = entry;
  const data = {
    ...{ id, action, account_id: accountId, object_id: objectId, key_id: keyId, key_name: keyName, actor, address },
    fields: Object.keys(JSON.parse(entry.new ?? entry.old ?? '{}')),
    ...(accountId === null && { old: storedJson(entry.old), new: storedJson(entry.new) }),
    created_at: createdAt,
  };
  return { type: TYPE, data: toJsonBytes(data), occurred_at: createdAt.toISOString(), idempotency_key: `audit:${id}` };
}

/** Publishes new entries of the audit log to `_operator`, if an endpoint there asks for them. A repeat adds nothing. */
export async function relayAuditLog(engine: Engine): Promise<void> {
  const { store, publisher, background } = engine;
  while (!background.stopping.aborted) {
    const entries = await store.audit.unrelayed(PAGE);
    if (entries.length === 0) return;
    const operator = await accountNamed(engine, OPERATOR_ACCOUNT);
    const { rows } = await store.endpoints.list(operator._id, { kinds: ['endpoint'], limit: MAX_ENDPOINTS });
    if (rows.some(asksForThem)) await publisher.publish(operator, { events: entries.map(eventOf), batch: true });
    await store.audit.noteRelayed(entries);
    if (entries.length < PAGE) return;
  }
}
