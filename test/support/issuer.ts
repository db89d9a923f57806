import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';

export const CLIENT_SECRET = 'a secret+with/odd:signs%';

/** A real OAuth 2 issuer on loopback. Each of its two clients takes its secret one way only. */
export async function startIssuer() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const issuer = { port, tokenUrl: `http://127.0.0.1:${port}/token`, lifeSeconds: 600, issued: [] };
  const client = (client_id, token_endpoint_auth_method) => ({
    ...{ client_id, client_secret: CLIENT_SECRET, token_endpoint_auth_method },
    ...{ grant_types: ['client_credentials'], redirect_uris: [], response_types: [] },
  });
  const provider = new Provider(`http://127.0.0.1:${port}`, {
    clients: [client('in-header', 'client_secret_basic'), client('in-body', 'client_secret_post')],
    features: { clientCredentials: { enabled: true }, devInteractions: { enabled: false } },
    scopes: ['hooks'],
    ttl: { ClientCredentials: () => issuer.lifeSeconds },
  });
  provider.on('grant.success', ({ body, oidc }) => issuer.issued.push({ ...body, asked: oidc.body }));
  server.on('request', provider.callback());
  return Object.assign(issuer, { stop: () => server.close().closeAllConnections() });
}
