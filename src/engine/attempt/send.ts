import { setTimeout as sleep } from 'node:timers/promises';
import type { Endpoint } from '../../model/endpoint.ts';
import type { Outcome } from '../../model/outcome.ts';
import { maskHeaderValues } from '../../wire/custom-headers.ts';
import type { Message } from '../../wire/render.ts';
import { signedRequest } from '../../wire/request.ts';
import type { Engine } from '../engine.ts';

export const MOST_PACING_MS = 2000;
const STALE_READS_BEFORE_SLOW = 3;

/** The one place where a request is signed and sent: first tries, retries and tests, in every format. */
export async function signAndPost(
  { vault, courier, settings }: Engine,
  endpoint: Endpoint,
  message: Message,
): Promise<Outcome> {
  const now = new Date();
  const secrets = endpoint.secrets
    .filter(({ expiresAt }) => expiresAt === null || expiresAt > now)
    .map(({ sealed }) => vault.openText(sealed));
  const { headers, body } = signedRequest({ brand: settings.brand, endpoint, secrets }, message, now);
  const custom = endpoint.sealedHeaders && JSON.parse(vault.openText(endpoint.sealedHeaders));
  const outcome = await courier.post({
    url: endpoint.url,
    headers: custom ? { ...custom, ...headers } : headers,
    body,
    timeoutSeconds: endpoint.timeout_seconds,
  });
  if (custom && outcome.responseBody) outcome.responseBody = maskHeaderValues(outcome.responseBody, custom);
  return outcome;
}

/**
 * Starts an attempt, unless the endpoint has changed since the caller prepared it. No `await` stands between the
 * last look at the endpoint and the signing, so a process that was frozen sends nothing on old knowledge.
 */
export async function sendUnlessChanged(
  engine: Engine,
  prepared: Endpoint,
  message: Message,
  { needsLease = false } = {},
): Promise<{ outcome: Promise<Outcome> } | undefined> {
  const { recent, freshness, meter, traffic } = engine;
  let current = recent.endpoints.peek(prepared._id);
  for (let reads = 0; !current; reads++) {
    if (reads >= STALE_READS_BEFORE_SLOW) await freshness.declareSlow();
    if (!(await recent.endpoints.read(prepared._id))) return undefined;
    current = recent.endpoints.peek(prepared._id);
  }
  if (current.revision > prepared.revision || (needsLease && current.term > prepared.term)) return undefined;

  const outcome = signAndPost(engine, prepared, message).then((result) => {
    meter.attempted(prepared, message.events, result);
    traffic.noteDuration(prepared._id, result.durationMs);
    return result;
  });
  return { outcome };
}

/** Waits for the endpoint's next slot under its rate limit. False if the near slots are all taken. */
export async function pace({ store }: Engine, endpoint: Endpoint): Promise<boolean> {
  if (endpoint.rate_limit === null) return true;
  const wait = await store.slots.take(endpoint, 1000 / endpoint.rate_limit, MOST_PACING_MS);
  if (wait > MOST_PACING_MS) return false;
  if (wait > 0) await sleep(wait);
  return true;
}
