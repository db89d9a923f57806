/** What passes between the main thread and one that runs scripts. */

export interface Job {
  script: string;
  /** Cut it off as soon as it proves slow. */
  isBrief?: boolean;
  keepsLogs?: boolean;
  /** Left out to check the script, and not call its handler. */
  input?: {
    eventType: string;
    /** JSON text. */
    payload: string;
    /** JSON text, which was published beside the data. */
    params: string;
    url: string;
    /** What the script's clock shows, and what its random numbers start from. */
    time: number;
    seed: number[];
  };
}

export interface Output {
  /** JSON text. */
  payload?: string;
  url: unknown;
  method: unknown;
  headers: unknown;
  cancel: boolean;
}

export type Verdict = { output?: Output } | { problem: string };
export type JobResult = Verdict & {
  /** It needed more than a brief run may take. */
  isSlow: boolean;
  isCutOff: boolean;
  /** What it wrote to `console`, if the job asks for that. */
  logs: string[];
};

export const TOO_LONG = 'It ran for too long.';

export const MAX_OUTPUT_BYTES = 2 * 1024 * 1024;
