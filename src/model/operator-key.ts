export const SCOPES = ['publish', 'portal', 'read', 'support', 'manage', 'payloads', 'metrics', 'admin'] as const;
export type Scope = (typeof SCOPES)[number];

/** A key that acts across accounts, or a person's sign-in. */
export interface OperatorKey {
  _id: string;
  name: string;
  scopes: Scope[];
  /** On keys made since `payloads` became a scope of its own. */
  knowsPayloads?: true;
  /** On a sign-in: the person's id at the identity provider. */
  subject?: string;
  hash: string;
  last4: string;
  createdAt: Date;
  expiresAt: Date | null;
  lastUsedAt: Date | null;
}

/** Up to version 0.3.0, whoever could read could read payloads, and those keys still can. */
export function withGrantedScopes(key: OperatorKey): OperatorKey {
  const keepsPayloads = !key.knowsPayloads && key.scopes.some((scope) => scope === 'read' || scope === 'manage');
  return keepsPayloads ? { ...key, scopes: [...key.scopes, 'payloads'] } : key;
}
