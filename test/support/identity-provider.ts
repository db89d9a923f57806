import { createSign, generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';

export const CLIENT = { client_id: 'postrider-staff', client_secret: 'a secret+with/odd:signs%' };

export const newSigningKey = () => ({
  kid: randomUUID(),
  key: generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey,
});

/** The token with other claims, validly signed. */
function forged(token, claims, { key }) {
  const [header, payload] = token.split('.');
  const changed = { ...JSON.parse(Buffer.from(payload, 'base64url')), ...claims };
  const signed = `${header}.${Buffer.from(JSON.stringify(changed)).toString('base64url')}`;
  return `${signed}.${createSign('sha256').update(signed).sign(key, 'base64url')}`;
}

/**
 * A real OpenID provider on loopback, at which `person` is signed in. `tokenClaims` and `signsWith` make its ID tokens
 * wrong. It gives groups as Okta does: at UserInfo, and only if the scope `groups` was asked for.
 */
export async function startIdentityProvider() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const self = { issuer, stop: () => server.close().closeAllConnections() };
  let provider;
  let signingKey;

  self.reset = () =>
    Object.assign(self, { person: undefined, tokenClaims: undefined, signsWith: undefined, isDown: false });

  /** Starts afresh, with a new signing key. */
  self.open = (redirectUri) => {
    signingKey = newSigningKey();
    provider = new Provider(issuer, {
      clients: [{ ...CLIENT, redirect_uris: [redirectUri], token_endpoint_auth_method: 'client_secret_post' }],
      jwks: { keys: [{ ...signingKey.key.export({ format: 'jwk' }), kid: signingKey.kid }] },
      cookies: { keys: [randomUUID()] },
      claims: { email: ['email', 'email_verified'], profile: ['name'], groups: ['groups'] },
      pkce: { required: () => true },
      features: { devInteractions: { enabled: false } },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...self.person }) }),
    });
    provider.use(async (ctx, next) => {
      await next();
      if (ctx.body?.id_token && (self.tokenClaims || self.signsWith))
        ctx.body.id_token = forged(ctx.body.id_token, self.tokenClaims, self.signsWith ?? signingKey);
    });
  };

  async function interact(request, response) {
    if (!self.person) return provider.interactionFinished(request, response, { error: 'access_denied' });
    const accountId = `id-of-${self.person.email}`;
    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope((await provider.interactionDetails(request, response)).params.scope);
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    await provider.interactionFinished(request, response, result);
  }

  server.on('request', (request, response) => {
    if (self.isDown) request.socket.destroy();
    else if (request.url.startsWith('/interaction/')) interact(request, response);
    else provider.callback()(request, response);
  });
  return self;
}
