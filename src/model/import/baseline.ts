/** What is remembered of the last import, so that the next can tell who changed what. */
import type { AccountKey } from '../ids.ts';
import type { Base } from './merge.ts';
import type { Source } from './records.ts';

export interface EndpointBaseline {
  /** Its id here. */
  id: string;
  base: Base;
  /** The fields that it lacked. */
  needs: string[];
  /** The import disabled it for that, and enables it once nothing is lacking. */
  isHeld: boolean;
  /** What was written back to Svix and cannot be read there. */
  sent?: Base;
}

export interface Baseline {
  base: Base;
  /** By their ids at the source. */
  endpoints: Record<string, EndpointBaseline>;
}

/** One for each imported account or event type. */
export interface StoredImport {
  _id: string;
  account: AccountKey | null;
  source: Source;
  sourceId?: string | undefined;
  environment?: string | undefined;
  /** Of the source's record, if importing it left nothing to do. */
  digest?: string | undefined;
  /** The source has deleted it. */
  isDeleted?: boolean;
  /** The baseline. It is encrypted, since a digest could confirm a guess at a password. */
  sealed: string;
}

export const importIdOfType = (type: string) => `event type ${type}`;
