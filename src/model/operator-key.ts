export const SCOPES = ['publish', 'portal', 'read', 'manage', 'metrics', 'admin'] as const;
export type Scope = (typeof SCOPES)[number];

/** A key that acts across accounts. */
export interface OperatorKey {
  _id: string;
  name: string;
  scopes: Scope[];
  hash: string;
  last4: string;
  createdAt: Date;
  expiresAt: Date | null;
  lastUsedAt: Date | null;
}
