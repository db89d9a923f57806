import type { OwnTls } from '../dialer.ts';
import type { Failure } from '../failure.ts';
import type { HttpSender } from '../http-sender.ts';

/** Makes the `Authorization` header of one endpoint's requests. */
export interface Authorizer {
  /** Rejects with `AuthFailed` if none can be had. */
  header(timeoutSeconds: number): Promise<string>;
  /** The receiver answered this one with a 401. */
  refused(header: string): void;
  /** To be masked wherever an answer echoes them. */
  secrets: string[];
}

/** For a kind that has to ask a server. */
export interface Means {
  sender: HttpSender;
  tls: OwnTls | undefined;
}

export class AuthFailed extends Error {
  constructor(readonly failure: Failure) {
    super(String(failure.errorMessage));
  }
}
