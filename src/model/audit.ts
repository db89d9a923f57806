import { isDeepStrictEqual } from 'node:util';
import type { AccountRef } from './account.ts';
import { clock } from './clock.ts';
import type { Endpoint } from './endpoint.ts';
import { type AccountKey, randomHex, sortable } from './ids.ts';
import { isChatFormat, maskedUrl } from './masked-url.ts';
import { toJsonBytes } from './raw-json.ts';

export const ACTIONS = [
  ...(['account.created', 'account.updated', 'account.deleted', 'account.moved', 'account.exported'] as const),
  ...(['key.created', 'key.revoked', 'operator_key.created', 'operator_key.revoked'] as const),
  ...(['sign_in.started', 'sign_in.ended'] as const),
  ...(['operation.started', 'operation.cancelled', 'sending.paused', 'sending.resumed'] as const),
  ...(['portal_session.created', 'portal_session.revoked'] as const),
  ...(['endpoint.created', 'endpoint.updated', 'endpoint.deleted', 'endpoint.paused', 'endpoint.resumed'] as const),
  ...([
    'endpoint.rotated',
    'endpoint.secret_read',
    'endpoint.retried',
    'endpoint.replayed',
    'endpoint.abandoned',
  ] as const),
  ...([
    'delivery.retried',
    'delivery.skipped',
    'delivery.replayed',
    'event.erased',
    'tag.erased',
    'events.erased',
    'attempt.erased',
  ] as const),
  ...(['alert.created', 'alert.updated', 'alert.deleted', 'alert.secret_read'] as const),
  ...(['event_type.created', 'event_type.updated', 'event_type.deleted'] as const),
] as const;
export type Action = (typeof ACTIONS)[number];

/** Who made a change. */
export interface Author {
  keyId: string;
  keyName: string;
  /** The person behind a sign-in or a portal session. */
  actor?: string | undefined;
  address?: string | undefined;
  isOperator: boolean;
}

export const THE_SERVICE: Author = { keyId: 'service', keyName: 'The service itself', isOperator: true };
export const TEMPORAL_SIGNAL: Author = { keyId: 'temporal', keyName: 'A signal in Temporal', isOperator: true };

/** Fields under the API's names, and never a secret. A Buffer holds JSON. */
export type Values = Record<string, unknown>;

export interface Happening {
  action: Action;
  objectId: string;
  old?: Values | undefined;
  new?: Values | undefined;
  /** It is about a chat endpoint, though its values may not say so. */
  isChat?: boolean | undefined;
}

/** The values with their URLs masked, since a URL can be a credential. */
export function maskedValues(values: Values, isChat = false): Values {
  const masked = { ...values };
  const { format, auth } = values as Partial<Pick<Endpoint, 'format' | 'auth'>>;
  for (const name of ['url', 'webhook_url']) {
    const url = values[name];
    if (typeof url === 'string') masked[name] = maskedUrl(url, isChat || isChatFormat(format));
  }
  if (auth?.type === 'oauth2') masked.auth = { ...auth, token_url: maskedUrl(auth.token_url) };
  return masked;
}

export interface AuditEntry extends Author, Pick<Happening, 'action' | 'objectId'> {
  _id: string;
  /** Null where the change is to no one account, or must outlast it. */
  account: AccountKey | null;
  accountId: string | null;
  /** JSON text, since users' own field names may be ones that MongoDB refuses. */
  old: string | null;
  new: string | null;
  /** Until a worker has seen whether it is to go out as a notice. */
  unrelayed?: true;
  createdAt: Date;
}

/** Keeps the entries of one millisecond in order. */
let made = 0;

export function newAuditEntry(
  author: Author,
  account: AccountRef | null,
  { isChat, ...happening }: Happening,
): AuditEntry {
  const textOf = (values: Values | undefined) => (values ? toJsonBytes(maskedValues(values, isChat)).toString() : null);
  return {
    _id: `aud_${sortable(made++)}${randomHex(17)}`,
    ...{ account: account?._id ?? null, accountId: account?.id ?? null, ...author, ...happening },
    ...{ old: textOf(happening.old), new: textOf(happening.new), createdAt: clock.date(), unrelayed: true },
  };
}

/** The fields that differ, and those that are named in `always`. Undefined if there are none. */
export function differences(
  before: Values,
  after: Values,
  always: string[] = [],
): Pick<Happening, 'old' | 'new'> | undefined {
  const names = Object.keys(after).filter(
    (name) => always.includes(name) || !isDeepStrictEqual(before[name], after[name]),
  );
  const pick = (values: Values) => Object.fromEntries(names.map((name) => [name, values[name] ?? null]));
  return names.length > 0 ? { old: pick(before), new: pick(after) } : undefined;
}
