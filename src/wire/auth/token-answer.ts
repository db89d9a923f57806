/** Reads what issuers answer, which is looser than RFC 6749. */

/** For an issuer that does not say. */
const USUAL_LIFE_SECONDS = 3600;

function objectIn(text: string): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(text.trim());
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

/** OAuth gives its reason in two fields. */
export function reasonIn(text: string): string | undefined {
  const { error, error_description } = objectIn(text) ?? {};
  if (typeof error !== 'string') return undefined;
  return typeof error_description === 'string' && error_description ? `${error}: ${error_description}` : error;
}

function lifeOf(token: string, expiresIn: unknown, nowMs: number): number {
  const said = typeof expiresIn === 'string' ? Number.parseFloat(expiresIn) : expiresIn;
  if (typeof said === 'number' && said >= 0) return said;
  const { exp } = objectIn(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString()) ?? {};
  return typeof exp === 'number' ? Math.max(0, exp - nowMs / 1000) : USUAL_LIFE_SECONDS;
}

/** A problem never quotes the answer, which may hold other tokens. */
export function readToken(text: string, nowMs: number): { token: string; seconds: number } | { problem: string } {
  const answer = objectIn(text);
  if (!answer) return { problem: "The issuer's answer is not a JSON object." };
  const { access_token: token, token_type: type, expires_in } = answer;
  if (typeof token !== 'string' || !token)
    return { problem: `The issuer's answer has no access_token. ${reasonIn(text) ?? ''}` };
  if (!/^[!-~]+$/.test(token)) return { problem: 'The token has characters that a header cannot hold.' };
  // Issuers have many names for a bearer token. These are the kinds that need a proof with each request.
  if (typeof type === 'string' && /^(dpop|mac|pop)$/i.test(type))
    return { problem: `The issuer gave a ${type} token, and only bearer tokens can be used.` };
  return { token, seconds: lifeOf(token, expires_in, nowMs) };
}
