import type { MailKind } from './mail.ts';

/** Why an attempt failed. It leaves out the response's body, which may quote an event that is erased later. */
export interface LastFailure {
  error: string;
  errorMessage: string | null;
  responseCode: number | null;
  at: Date;
}

/** An endpoint's present outage: the time from a failed attempt to the next success. */
export interface Health {
  /** Failed attempts since the last success. */
  failures: number;
  failingSince: Date | null;
  lastFailure?: LastFailure | null;
  /** Someone dealt with the failures and nothing has been tried since. The next success still counts as a recovery. */
  failuresDismissed?: boolean;
  /** A delivery has ended as failed in this outage. */
  gaveUp?: boolean;
  /** The kinds of mail that this outage has caused. */
  mailed?: MailKind[];
  /** When the notice went out that it is about to be abandoned. */
  warnedAt?: Date | null;
  /** When to look whether the outage has lasted long enough for a mail, that notice, or abandoning. */
  reviewAt?: Date | null;
}

export const HEALTHY: Required<Health> = {
  ...{ failures: 0, failingSince: null, lastFailure: null, failuresDismissed: false },
  ...{ gaveUp: false, mailed: [], warnedAt: null, reviewAt: null },
};

/** The health to show to people. */
export function shownHealth({ failingSince, lastFailure = null, failuresDismissed }: Health) {
  return failingSince && !failuresDismissed ? { failingSince, lastFailure } : { failingSince: null, lastFailure: null };
}
