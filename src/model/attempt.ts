import type { Attempt } from './delivery.ts';

export function responseHeadersOf({ responseHeaders = '' }: Pick<Attempt, 'responseHeaders'>): Record<string, string> {
  const lines = responseHeaders.matchAll(/^([^:\n]+):(.*)$/gm);
  return Object.fromEntries(Array.from(lines, ([, name, value]) => [name, value]));
}

/** Why an attempt failed, in words. A location, or what a script threw, is not in the stored message, as it must be erased with the event. */
export function causeOf(
  attempt: Pick<Attempt, 'error' | 'errorMessage' | 'responseHeaders' | 'responseBody'>,
): string | null {
  if (attempt.error === 'transformation' && attempt.responseBody)
    return `${attempt.errorMessage} ${attempt.responseBody}`;
  const location = attempt.error === 'redirect' && responseHeadersOf(attempt).location;
  return location ? `${attempt.errorMessage} It points to ${location}` : attempt.errorMessage;
}

/** It failed while its request was being prepared. */
export const isUnsent = ({ error }: Pick<Attempt, 'error'>) =>
  error === 'auth' || error === 'transformation' || error === 'internal';

export const responseBodyOf = ({ error, responseBody }: Pick<Attempt, 'error' | 'responseBody'>) =>
  error === 'transformation' ? null : responseBody;
