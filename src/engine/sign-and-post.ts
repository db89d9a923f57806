import type { Endpoint } from '../model/endpoint.ts';
import type { Outcome } from '../model/outcome.ts';
import { maskHeaderValues } from '../wire/custom-headers.ts';
import type { HttpSender } from '../wire/http-sender.ts';
import type { Message } from '../wire/render.ts';
import { signedRequest } from '../wire/request.ts';
import type { Vault } from './vault.ts';

export interface SendingDependencies {
  vault: Vault;
  sender: HttpSender;
  settings: { brand: string };
}

/** The one place where a request is signed and sent: first tries, retries and tests, in every format. */
export async function signAndPost(
  { vault, sender, settings }: SendingDependencies,
  endpoint: Endpoint,
  message: Message,
): Promise<Outcome> {
  const now = new Date();
  const secrets = endpoint.secrets
    .filter(({ expiresAt }) => expiresAt === null || expiresAt > now)
    .map(({ sealed }) => vault.openText(sealed));
  const { headers, body } = signedRequest({ brand: settings.brand, endpoint, secrets }, message, now);
  const custom = endpoint.sealedHeaders && JSON.parse(vault.openText(endpoint.sealedHeaders));
  const outcome = await sender.post({
    url: endpoint.url,
    headers: custom ? { ...custom, ...headers } : headers,
    body,
    timeoutSeconds: endpoint.timeout_seconds,
  });
  if (custom && outcome.responseBody) outcome.responseBody = maskHeaderValues(outcome.responseBody, custom);
  return outcome;
}
