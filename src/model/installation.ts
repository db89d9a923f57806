export interface Installation {
  _id: string;
  schemaVersion: number;
  /** Names the task queues, so that two databases can share a Temporal namespace. */
  id: string;
  /** The encryption keys under which anything may be sealed. */
  keyIds: string[];
  /** Whether an account besides the built-in ones was ever created. */
  hasCustomers?: true;
  /** Until then, some process takes its reads to stay good for longer. */
  slowUntil?: Date;
  /** The key of all keyed hashes, sealed. Unlike the encryption key it never changes, as ids come from it. */
  sealedHashKey?: string;
  /** Set while all sending is stopped. */
  sendingPausedAt?: Date | null;
  /** New accounts number their events from here, which is past all numbers that a restore has lost. */
  seqBase?: number;
  /** When retention is to run next. */
  pruneAt: Date;
}

/** The id of its one row. */
export const INSTALLATION = 'installation';
