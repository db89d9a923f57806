import * as oauth from 'oauth4webapi';
import { clock } from '../../model/clock.ts';
import type { Auth } from '../../model/credentials.ts';
import { oneLine } from '../../model/text.ts';
import type { PostResult } from '../http-sender.ts';
import { mask, spellingsOf } from '../mask.ts';
import { AuthFailed, type Authorizer, type Means } from './authorizer.ts';

type Settings = Extract<Auth, { type: 'oauth2' }>;

/** For an issuer that does not say. */
const USUAL_LIFE_SECONDS = 3600;
const MOST_MARGIN_SECONDS = 60;
const MOST_ANSWER_BYTES = 64 * 1024;
const MOST_REASON_LENGTH = 300;

/** OAuth gives its reason in two fields. Any other answer is shown as it came. */
function reasonIn(text: string): string {
  try {
    const { error, error_description } = JSON.parse(text);
    if (typeof error === 'string') return [error, error_description].filter(Boolean).join(': ');
  } catch {}
  return text;
}

async function fetchToken(settings: Settings, { sender, tls }: Means, timeoutSeconds: number) {
  const { token_url, client_id, client_secret, scope, audience } = settings;
  const hidden = [client_secret];
  let sent: PostResult | undefined;
  const fail = (why: string) => {
    const reason = oneLine(mask(why, spellingsOf([], hidden), { truncated: sent?.response?.truncated })).slice(
      0,
      MOST_REASON_LENGTH,
    );
    return new AuthFailed({ error: 'auth', errorMessage: `No access token could be had. ${reason.toWellFormed()}` });
  };

  // The library builds and reads. Our own sender carries, so that the guard and the proxy apply.
  async function carry(
    _: string,
    { headers, body }: oauth.CustomFetchOptions<'POST', URLSearchParams>,
  ): Promise<Response> {
    hidden.push(headers.authorization ?? '');
    const ownTls = tls && { ...tls, id: `${tls.id} token`, trustsPublicToo: true };
    sent = await sender.post({
      url: token_url,
      headers,
      body: Buffer.from(body.toString()),
      timeoutSeconds,
      tls: ownTls,
      mostBytes: MOST_ANSWER_BYTES,
    });
    const { failure, response } = sent;
    if (failure.ownFault) throw new AuthFailed(failure);
    if (!response) throw fail(String(failure.errorMessage));
    if (failure.error) throw fail(`The issuer answered ${response.status}. ${reasonIn(response.text)}`.trim());
    return new Response(new Uint8Array(response.bytes), { headers: { 'content-type': 'application/json' } });
  }

  const issuer = { issuer: token_url, token_endpoint: token_url };
  const proof = (settings.client_secret_in === 'body' ? oauth.ClientSecretPost : oauth.ClientSecretBasic)(
    client_secret,
  );
  const parameters = { ...(scope && { scope }), ...(audience && { audience }) };
  // The guard decides where plain HTTP is allowed.
  const options = { [oauth.customFetch]: carry, [oauth.allowInsecureRequests]: true };
  const askedAt = clock.now();
  const response = await oauth.clientCredentialsGrantRequest(issuer, { client_id }, proof, parameters, options);
  const token = await oauth.processClientCredentialsResponse(issuer, { client_id }, response).catch(({ message }) => {
    throw fail(`The issuer's answer is not a token: ${message}.`);
  });
  if (!/^[!-~]+$/.test(token.access_token)) throw fail('The token has characters that a header cannot hold.');
  const seconds = token.expires_in ?? USUAL_LIFE_SECONDS;
  return {
    header: `Bearer ${token.access_token}`,
    goodUntil: askedAt + (seconds - Math.min(MOST_MARGIN_SECONDS, seconds / 5)) * 1000,
  };
}

/** Client credentials. All who need a token at the same time share one request for it. */
export function oauth2(settings: Settings, means: Means): Authorizer {
  let token: Awaited<ReturnType<typeof fetchToken>> | undefined;
  let fetching: Promise<NonNullable<typeof token>> | undefined;
  return {
    async header(timeoutSeconds) {
      if (token && token.goodUntil > clock.now()) return token.header;
      fetching ??= fetchToken(settings, means, timeoutSeconds).finally(() => {
        fetching = undefined;
      });
      token = await fetching;
      return token.header;
    },
    refused(header) {
      if (token?.header === header) token = undefined;
    },
    secrets: [settings.client_secret],
  };
}
