/** How an event asks the receiver to treat it. */
export type Treatment = 'answer' | 'slow' | 'fail-once';

export interface EventData {
  number: number;
  treatment: Treatment;
  bytes: number;
  padding: string;
}

/** One event in a verified request that was answered 200. */
export interface Arrival {
  number: number;
  path: string;
  at: number;
}

export interface ReceiverNews {
  arrivals: Arrival[];
  faults: string[];
  /** Of the requests under `FIXED_ANSWER_PATH`: those that are being left without an answer, and those that got one. */
  hanging: number;
  answered: number;
}

export interface ReceiverSetup {
  secretSeed: string;
  key: string;
  cert: string;
}

export const SLOW_MS = 50;

/** For endpoints whose requests are not measured. A status follows, which is always the answer, or `hang`. */
export const FIXED_ANSWER_PATH = '/always/';

/** Paths with the same first part share a secret, as copies of one endpoint must. */
export const secretOf = (seed: string, path: string): string => `${seed}${path.split('/')[1]}`;
