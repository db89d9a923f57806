import { OPERATOR_ACCOUNT } from './account.ts';
import { clock } from './clock.ts';
import type { EndpointRef } from './endpoint.ts';
import { randomHex, sortable } from './ids.ts';

/** These are stored only while an endpoint takes notices in Svix's form, and go to no other. */
export const SVIX_ONLY = [
  'endpoint.created',
  'endpoint.updated',
  'endpoint.deleted',
  'background_task.finished',
] as const;

export type NoticeType =
  | (typeof SVIX_ONLY)[number]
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
export function newNotices(
  endpoint: Pick<EndpointRef, '_id' | 'accountId'>,
  types: NoticeType[],
  details: Record<string, unknown>,
): Notice[] {
  if (endpoint.accountId === OPERATOR_ACCOUNT) return [];
  return types.map((type) => {
    const createdAt = clock.date();
    const data = { account_id: endpoint.accountId, endpoint_id: endpoint._id, ...details };
    return { _id: `${sortable(createdAt.getTime())}${sortable(made++)}${randomHex(12)}`, type, data, createdAt };
  });
}
