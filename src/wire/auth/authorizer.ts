import type { OwnTls } from '../dialer.ts';
import type { Failure } from '../failure.ts';
import type { HttpSender } from '../http-sender.ts';
import type { ResponseHeaders } from '../response-headers.ts';

export interface Answer {
  status: number;
  headers: ResponseHeaders;
  text: string;
  isDelivered: boolean;
}

/** Makes the `Authorization` header of one endpoint's requests. */
export interface Authorizer {
  /** Rejects with `AuthFailed` if none can be had. */
  header(timeoutSeconds: number): Promise<string>;
  /** Hears what the receiver said to a request with this one. */
  answered(header: string, answer: Answer): void;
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
