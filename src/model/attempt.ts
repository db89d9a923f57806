import type { Attempt } from './delivery.ts';

export function responseHeadersOf({ responseHeaders = '' }: Pick<Attempt, 'responseHeaders'>): Record<string, string> {
  const lines = responseHeaders.matchAll(/^([^:\n]+):(.*)$/gm);
  return Object.fromEntries(Array.from(lines, ([, name, value]) => [name, value]));
}

/** Why an attempt failed, in words. A location is not in the stored message, as it must be erased with the event. */
export function causeOf(attempt: Pick<Attempt, 'error' | 'errorMessage' | 'responseHeaders'>): string | null {
  const location = attempt.error === 'redirect' && responseHeadersOf(attempt).location;
  return location ? `${attempt.errorMessage} It points to ${location}` : attempt.errorMessage;
}
