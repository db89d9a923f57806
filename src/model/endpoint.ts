import type { EndpointSettings } from './endpoint-settings.ts';
import type { AccountKey } from './ids.ts';

export const PAUSE_REASONS = ['gone', 'exhausted', 'user', 'operator'] as const;
export type PauseReason = (typeof PAUSE_REASONS)[number];

/** `address`: where alerts with one URL are sent. `connection`: where all of an account's alerts are sent. */
export const ENDPOINT_KINDS = ['endpoint', 'address', 'connection'] as const;
export type EndpointKind = (typeof ENDPOINT_KINDS)[number];

export interface SigningSecret {
  sealed: string;
  /** Null on the current secret. */
  expiresAt: Date | null;
  /** Of an old secret. */
  last4?: string | null;
}

/** Why an attempt failed. It leaves out the response's body, which may quote an event that is erased later. */
export interface LastFailure {
  error: string;
  errorMessage: string | null;
  responseCode: number | null;
  at: Date;
}

export interface Health {
  /** Failed attempts since the last success. */
  failures: number;
  failingSince: Date | null;
  lastFailure?: LastFailure | null;
  /** Someone dealt with the failures and nothing has been tried since. The next success still counts as a recovery. */
  failuresDismissed?: boolean;
}

/** The health to show to people. */
export function shownHealth({ failingSince, lastFailure = null, failuresDismissed }: Health) {
  return failingSince && !failuresDismissed ? { failingSince, lastFailure } : { failingSince: null, lastFailure: null };
}

/** Who is sending for an endpoint, and whether anyone needs to. */
interface Lease {
  /** Rises each time a drain takes the endpoint. Only the drain with the latest term may send or cut. */
  term: number;
  held: boolean;
  /** The term whose drain another has asked to log what it sent and let go. */
  askedToLeave?: number;
  /** Rises with every mark. A drain clears the mark only if this stands. */
  wakes: number;
  /** The mark: when the sweep should wake the endpoint, if nothing else has. */
  dueAt?: Date;
  /** The queue cannot move until the next mark, so a publish need not wake it. */
  stalled: boolean;
}

export interface Endpoint extends EndpointSettings, Health, Lease {
  _id: string;
  account: AccountKey;
  accountId: string;
  kind: EndpointKind;
  createdAt: Date;
  deletedAt: Date | null;
  /** The latest time for which it was disabled. `until` is null while that lasts. */
  lastDisabled?: { since: Date | null; until: Date | null };
  /** Newest first. */
  secrets: SigningSecret[];
  secretLast4: string | null;
  publicKey: string | null;
  headerNames: string[];
  sealedHeaders: string | null;
  pausedReason: PauseReason | null;
  /** Rises with every change that a sender must heed before it signs again. */
  revision: number;
  /** Rises with a URL change or a resume. An outcome from an earlier epoch pauses nothing and uses no step. */
  epoch: number;
  /** What was queued up to this position is to be skipped. */
  skipThrough: number;
  lastTestAt: Date | null;
}

export type EndpointRef = Pick<Endpoint, '_id' | 'account' | 'accountId' | 'kind'>;

export const isSending = (endpoint: Endpoint) => endpoint.enabled && !endpoint.pausedReason && !endpoint.deletedAt;

/** A person's pause outranks one caused by the receiver, and the operator's outranks all. */
export function outranks(reason: PauseReason, current: PauseReason | null): boolean {
  const rank = { gone: 1, exhausted: 1, user: 2, operator: 3 };
  return current === null || rank[reason] > rank[current];
}

const MAX_RETRYING = 1000;

export interface OpenDeliveries {
  /** On their first attempt. */
  first: number;
  /** Failed at least once, and unfinished. */
  later: number;
}

/** How many more deliveries may start now. */
export function roomFor(endpoint: Endpoint, open: OpenDeliveries): number {
  if (!isSending(endpoint)) return 0;
  if (endpoint.ordered) return open.first + open.later === 0 ? 1 : 0;
  return open.later >= MAX_RETRYING ? 0 : Math.max(0, endpoint.max_in_flight - open.first);
}
