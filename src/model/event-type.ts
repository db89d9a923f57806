import type { ApiKey } from './account.ts';

/** An entry of the operator's catalogue. */
export interface EventType {
  _id: string;
  description: string;
  /** JSON text, as it was given. */
  example: string | null;
  /** A JSON Schema of its events' data, as JSON text. */
  schema?: string | null;
  deprecated?: boolean;
  /** It is no longer offered, though events may still have it. */
  archived?: boolean;
  group?: string | null;
  /** If it has any, only portal sessions with one of them are shown it. */
  featureFlags?: string[];
  /** Every version of its schema, as JSON text, if they were given through Svix's API. `schema` is the latest. */
  schemaVersions?: string | null;
  /** A digest of the call that made it through that API, by which a repeat of the call is known. */
  createdBy?: string | undefined;
  createdAt: Date;
  updatedAt?: Date;
}

/** `key` is undefined for an operator. */
export const isShownTo =
  (key: ApiKey | undefined) =>
  ({ featureFlags = [] }: EventType) =>
    !key || featureFlags.length === 0 || featureFlags.some((flag) => key.featureFlags?.includes(flag));
