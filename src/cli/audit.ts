import type { Action } from '../model/audit.ts';
import { stringifyExact } from '../model/exact-json.ts';
import { connect } from './connect.ts';
import { type ListOptions, pageSize, printList } from './listing.ts';

interface Filters {
  object?: string;
  keyId?: string;
  action?: Action;
  since?: string;
  until?: string;
}

export function list(options: ListOptions & Filters) {
  const { object, keyId, action, since, until } = options;
  const query = { object_id: object, key_id: keyId, action, since, until, limit: pageSize(options) };
  return printList(options, connect(options).list('GET /v1/audit_log', { query }), {
    TIME: (entry) => entry.created_at,
    ACCOUNT: (entry) => entry.account_id,
    ACTION: (entry) => entry.action,
    OBJECT: (entry) => entry.object_id,
    BY: (entry) => entry.actor ?? (entry.key_name || entry.key_id),
    FROM: (entry) => entry.address,
    CHANGE: (entry) => (entry.old && entry.new ? `${stringifyExact(entry.old)} -> ${stringifyExact(entry.new)}` : null),
  });
}
