import { OPERATOR_ACCOUNT } from './account.ts';
import type { EndpointRef } from './endpoint.ts';
import { randomHex, sortable } from './ids.ts';

export type NoticeType =
  | 'endpoint.failing'
  | 'endpoint.recovered'
  | 'endpoint.paused'
  | 'endpoint.resumed'
  | 'endpoint.abandoning'
  | 'endpoint.abandoned'
  | 'endpoint.certificate_expiring'
  | 'delivery.exhausted';

/** Stored with the change that it tells of, then published to `_operator` under its id as the idempotency key. */
export interface Notice {
  _id: string;
  type: NoticeType;
  data: Record<string, unknown>;
  createdAt: Date;
}

/** Keeps the notices of one millisecond in order. */
let made = 0;

/** The operator's own endpoints raise none. */
export function newNotices(endpoint: EndpointRef, types: NoticeType[], details: Record<string, unknown>): Notice[] {
  if (endpoint.accountId === OPERATOR_ACCOUNT) return [];
  return types.map((type) => {
    const createdAt = new Date();
    const data = { account_id: endpoint.accountId, endpoint_id: endpoint._id, ...details };
    return { _id: `${sortable(createdAt.getTime())}${sortable(made++)}${randomHex(12)}`, type, data, createdAt };
  });
}
