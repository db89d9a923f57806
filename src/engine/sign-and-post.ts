import type { Endpoint } from '../model/endpoint.ts';
import type { Outcome } from '../model/outcome.ts';
import type { HttpSender } from '../wire/http-sender.ts';
import { mask, spellingsOf } from '../wire/mask.ts';
import type { Message } from '../wire/render.ts';
import { signedRequest } from '../wire/request.ts';
import { recordRequest } from '../wire/request-record.ts';
import { firstValue, recordHeaders } from '../wire/response-headers.ts';
import type { Vault } from './vault.ts';

export interface SendingDependencies {
  vault: Vault;
  sender: HttpSender;
  settings: { brand: string };
}

/**
 * The one place where a request is signed and sent: first tries, retries and tests, in every format.
 * It signs before its first `await`, so a caller's check just before the call still holds.
 */
export async function signAndPost(
  { vault, sender, settings }: SendingDependencies,
  endpoint: Endpoint,
  message: Message,
): Promise<Outcome> {
  const now = new Date();
  const secrets = endpoint.secrets
    .filter(({ expiresAt }) => expiresAt === null || expiresAt > now)
    .map(({ sealed }) => vault.openText(sealed));
  const { brand } = settings;
  const { headers, body, signatures } = signedRequest({ brand, endpoint, secrets }, message, now);
  const custom: Record<string, string> = endpoint.sealedHeaders
    ? JSON.parse(vault.openText(endpoint.sealedHeaders))
    : {};
  const result = await sender.post({
    url: endpoint.url,
    headers: endpoint.sealedHeaders ? { ...custom, ...headers } : headers,
    body,
    timeoutSeconds: endpoint.timeout_seconds,
  });

  const customNames = Object.keys(custom);
  const hidden = spellingsOf(secrets, Object.values(custom));
  const outcome: Outcome = {
    // The log derives the signature's timestamp from this, so it is the time of signing.
    startedAt: now,
    durationMs: result.durationMs,
    ...result.failure,
    request: recordRequest(endpoint, { brand, bodyBytes: body.length, signatures, customNames }),
    responseCode: null,
    responseBody: null,
  };
  const { response } = result;
  if (!response) return outcome;

  outcome.responseCode = response.status;
  outcome.retryAfter = firstValue(response.headers['retry-after']);
  outcome.responseHeaders = recordHeaders(response.headers, customNames, hidden);
  outcome.responseBody = mask(response.text, hidden, response);
  if (response.truncated) outcome.responseTruncated = true;
  return outcome;
}
