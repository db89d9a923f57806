import { clock } from '../../model/clock.ts';
import type { Auth } from '../../model/credentials.ts';
import { oneLine } from '../../model/text.ts';
import { mask, spellingsOf } from '../mask.ts';
import { type Answer, AuthFailed, type Authorizer, type Means } from './authorizer.ts';
import { readToken, reasonIn } from './token-answer.ts';

type Settings = Extract<Auth, { type: 'oauth2' }>;

const MOST_MARGIN_SECONDS = 60;
const MOST_ANSWER_BYTES = 64 * 1024;
const MOST_REASON_LENGTH = 300;
/** Gateways answer 403, and some frameworks have a status of their own. */
const REFUSALS = new Set([401, 403, 419, 440, 498]);
const DEAD_TOKEN =
  /(invalid|expired|revoked|inactive|bad).{0,20}(token|jwt|session)|(token|jwt|session).{0,20}(invalid|expired|revoked|not (valid|active))|unauthenticated|unauthori[sz]ed/i;
/** A receiver that fails without saying why gets a new token this often. Issuers count and charge for them. */
const DOUBTED_AFTER_MS = 60_000;
/** These come from what stands before the receiver, or ask for a wait. */
const NOT_ABOUT_TOKENS = new Set([429, 502, 503, 504]);

/** Some issuers do not decode the header, so `-_.~` stay as they are. */
const formEncoded = (text: string) => encodeURIComponent(text.toWellFormed()).replaceAll('%20', '+');

function tokenRequest({ client_id, client_secret, client_secret_in, scope, audience }: Settings) {
  const isInBody = client_secret_in === 'body';
  const login = Buffer.from(`${formEncoded(client_id)}:${formEncoded(client_secret)}`).toString('base64');
  const fields = {
    grant_type: 'client_credentials',
    ...(scope && { scope }),
    ...(audience && { audience }),
    ...(isInBody && { client_id, client_secret }),
  };
  const headers: Record<string, string> = {
    Accept: 'application/json',
    'Content-Type': 'application/x-www-form-urlencoded',
    'User-Agent': 'Webhook-Sender/1',
    ...(!isInBody && { Authorization: `Basic ${login}` }),
  };
  const body = Object.entries(fields).map(([name, value]) => `${name}=${formEncoded(value)}`);
  return { headers, body: Buffer.from(body.join('&')) };
}

async function fetchToken(settings: Settings, { sender, tls }: Means, timeoutSeconds: number) {
  const request = tokenRequest(settings);
  const askedAt = clock.now();
  const { failure, response } = await sender.post({
    ...request,
    url: settings.token_url,
    timeoutSeconds,
    tls: tls && { ...tls, id: `${tls.id} token`, trustsPublicToo: true },
    mostBytes: MOST_ANSWER_BYTES,
  });
  function fail(why: string) {
    const { client_secret: secret } = settings;
    const hidden = spellingsOf([], [secret, formEncoded(secret), request.headers.Authorization ?? '']);
    const reason = oneLine(mask(why.trim(), hidden, { truncated: response?.truncated })).slice(0, MOST_REASON_LENGTH);
    return new AuthFailed({ error: 'auth', errorMessage: `No access token could be had. ${reason.toWellFormed()}` });
  }

  if (failure.ownFault) throw new AuthFailed(failure);
  if (!response) throw fail(String(failure.errorMessage));
  if (failure.error) throw fail(`The issuer answered ${response.status}. ${reasonIn(response.text) ?? response.text}`);
  const read = readToken(response.bytes.toString(), askedAt);
  if ('problem' in read) throw fail(read.problem);
  const { token, seconds } = read;
  const goodUntil = askedAt + (seconds - Math.min(MOST_MARGIN_SECONDS, seconds / 5)) * 1000;
  return { header: `Bearer ${token}`, askedAt, goodUntil };
}

/** Whether a receiver's answer may mean that the token is dead. A wrong yes costs only a new token. */
export function doubtsToken({ status, headers, text, isDelivered }: Answer, ageMs: number): boolean {
  if (status === 401 || /invalid_token/.test(String(headers['www-authenticate']))) return true;
  if (isDelivered) return false;
  const isRedirect = status >= 300 && status < 400;
  if (REFUSALS.has(status) || isRedirect || headers['www-authenticate'] || DEAD_TOKEN.test(text)) return true;
  return ageMs > DOUBTED_AFTER_MS && !NOT_ABOUT_TOKENS.has(status);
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
    answered(header, answer) {
      if (token?.header === header && doubtsToken(answer, clock.now() - token.askedAt)) token = undefined;
    },
    secrets: [settings.client_secret],
  };
}
