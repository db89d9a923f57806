import type { Outcome } from '../model/outcome.ts';
import { DestinationRefused, LookupFailed } from './guard.ts';

export type Failure = Pick<Outcome, 'error' | 'errorMessage' | 'ownFault'>;

const TLS_CODE = /^ERR_(SSL|TLS|OSSL)_|CERT|^UNABLE_TO_|^INVALID_(CA|PURPOSE)$|^PATH_LENGTH|^EPROTO$/;
const OUT_OF_RESOURCES = new Set(['EMFILE', 'ENFILE', 'ENOBUFS', 'ENOMEM']);
const WORDS_BY_CODE: Record<string, string> = {
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: 'The certificate cannot be verified: its intermediate certificate may be missing.',
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: 'The certificate was not issued by a trusted authority.',
  DEPTH_ZERO_SELF_SIGNED_CERT: 'The certificate is self-signed.',
  SELF_SIGNED_CERT_IN_CHAIN: 'The certificate chain ends in a self-signed certificate that is not trusted.',
  CERT_HAS_EXPIRED: 'The certificate has expired.',
  ERR_TLS_CERT_ALTNAME_INVALID: 'The certificate names another host.',
  ERR_SSL_WRONG_VERSION_NUMBER: 'The port does not speak TLS.',
  ECONNREFUSED: 'The connection was refused.',
  ECONNRESET: 'The connection was reset before an answer came.',
  UND_ERR_SOCKET: 'The connection was closed before an answer came.',
  UND_ERR_HEADERS_OVERFLOW: "The answer's headers are larger than 64 KiB.",
  EHOSTUNREACH: 'The host cannot be reached.',
  ENETUNREACH: "The host's network cannot be reached.",
};

export function failureOfError(cause: NodeJS.ErrnoException): Failure {
  if (cause instanceof DestinationRefused) return { error: 'destination_refused', errorMessage: cause.message };
  if (cause instanceof LookupFailed) return { error: 'dns', errorMessage: cause.message };
  if (cause.name === 'HTTPParserError')
    return { error: 'connection', errorMessage: 'The answer is not valid HTTP/1.1.' };
  if (cause.message === 'bad response') {
    return { error: 'connection', errorMessage: 'The receiver answered 100 Continue, which was not asked for.' };
  }
  const code = cause.code ?? cause.name;
  const error = TLS_CODE.test(code) ? 'tls' : 'connection';
  const errorMessage = WORDS_BY_CODE[code] ?? `The ${error === 'tls' ? 'TLS handshake' : 'request'} failed (${code}).`;
  return { error, errorMessage, ownFault: OUT_OF_RESOURCES.has(code) };
}

export function failureOfStatus(status: number): Failure {
  if (status >= 200 && status < 300) return { error: null, errorMessage: null };
  if (status >= 300 && status < 400) {
    return { error: 'redirect', errorMessage: `The receiver answered ${status}. Redirects are not followed.` };
  }
  return { error: 'http_status', errorMessage: `The receiver answered ${status}.` };
}
