import type { Endpoint } from '../../model/endpoint.ts';
import { Refusal } from '../../model/refusal.ts';
import { checkCustomHeaders } from '../custom-headers.ts';
import { DestinationRefused, parseDestination } from '../guard.ts';
import type { Output } from './job.ts';

export interface ChangedRequest {
  url: string;
  headers: Record<string, string>;
  body: Buffer;
}

/** What came of a transformation. */
export type Transformed = ChangedRequest | { isCancelled: true } | { problem: string };

function headersIn(headers: unknown): Record<string, string> | undefined {
  if (typeof headers !== 'object' || Array.isArray(headers)) return undefined;
  const entries = Object.entries(headers ?? {});
  return entries.some(([, value]) => typeof value === 'object')
    ? undefined
    : Object.fromEntries(entries.map(([name, value]) => [name, String(value)]));
}

/** Holds what a script returned to what it may change. */
export function readOutput(
  output: Output | undefined,
  endpoint: Pick<Endpoint, 'url' | 'auth'>,
  brand: string,
): Transformed {
  const { cancel, payload, url = endpoint.url, method = 'POST' } = output ?? {};
  if (cancel) return { isCancelled: true };
  if (payload === undefined) return { problem: 'It returned no payload.' };
  if (method !== 'POST') return { problem: 'It cannot change the method.' };
  const headers = headersIn(output?.headers ?? {});
  if (!headers) return { problem: 'Its headers must be an object of strings.' };
  try {
    checkCustomHeaders(headers, brand, { hasAuth: Boolean(endpoint.auth) });
    const isSameOrigin =
      url === endpoint.url || parseDestination(String(url)).origin === parseDestination(endpoint.url).origin;
    return isSameOrigin
      ? { url: String(url), headers, body: Buffer.from(payload) }
      : { problem: "It may change the URL's path and query, but not its origin." };
  } catch (error) {
    if (error instanceof Refusal || error instanceof DestinationRefused) return { problem: error.message };
    throw error;
  }
}
