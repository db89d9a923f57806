import type { AccountKey } from './ids.ts';

export const DEFAULT_ACCOUNT = 'default';
export const OPERATOR_ACCOUNT = '_operator';
export const MAX_ENDPOINTS = 500;
export const MAX_ALERTS = 500;

/** What a commit to an account's events or queues advances. */
export interface Counters {
  lastSeq: number;
  /** Queue positions order everything that waits, replays included. */
  lastPosition: number;
  /** `created_at` never goes back within an account, whatever the clocks do. */
  lastEventAt: Date;
}

export interface Account extends Counters {
  _id: AccountKey;
  id: string;
  name: string;
  notifyEmails?: string[];
  createdAt: Date;
  deletedAt: Date | null;
  /** Rises with every change to who gets which event. */
  routesVersion: number;
  /** The highest seq that retention has removed. */
  floor: number;
}

/** What a caller can set. One that is undefined stays as it is. */
export type AccountFields = Partial<Pick<Account, 'name' | 'notifyEmails'>>;

export type AccountRef = Pick<Account, '_id' | 'id'>;

export const ROLES = ['manage', 'publish', 'read'] as const;
export type Role = (typeof ROLES)[number];

export interface ApiKey {
  _id: string;
  account: AccountKey;
  accountId: string;
  role: Role;
  hash: string;
  last4: string;
  createdAt: Date;
  /** Set on portal sessions only. */
  expiresAt: Date | null;
}

export interface EventType {
  _id: string;
  description: string;
  /** JSON text, as it was given. */
  example: string | null;
  createdAt: Date;
}
