/** Svix's OAuth settings in our words, and back. */
import type { Auth } from '../../../model/credentials.ts';
import { type Need, WITHHELD } from '../../../model/import/records.ts';

export interface Oauth {
  grantType?: string;
  authMethod?: string;
  clientId?: string;
  tokenUrl?: string;
  scopes?: string[] | null;
  extraParams?: Record<string, string> | null;
  extraHeaders?: Record<string, string> | null;
}

const PLACES: Record<string, 'header' | 'body'> = { clientSecretBasic: 'header', clientSecretPost: 'body' };

export function oauthOf(config: Oauth): { auth?: Auth; need: Need } {
  const { grantType, authMethod = '', clientId = '', tokenUrl = '', scopes, extraHeaders } = config;
  const { audience, ...parameters } = config.extraParams ?? {};
  const place = PLACES[authMethod];
  if (grantType !== 'clientCredentials' || !place) {
    const problem = `It uses OAuth with ${grantType} and ${authMethod}, and only client credentials with a secret work here.`;
    return {
      need: { field: 'auth', problem, advice: 'Agree on another way with the customer, set its auth, and enable it.' },
    };
  }
  const extras = [...Object.keys(parameters), ...Object.keys(extraHeaders ?? {})].sort().join(', ').slice(0, 500);
  const problem = `It uses OAuth, and Svix withholds the client secret.${extras && ` These extras of its token request are not sent here: ${extras}.`}`;
  return {
    auth: {
      ...{ type: 'oauth2', token_url: tokenUrl, client_id: clientId, client_secret: WITHHELD, client_secret_in: place },
      ...(scopes?.length && { scope: scopes.join(' ') }),
      ...(audience && { audience }),
    },
    need: { field: 'auth', problem, advice: 'Set its auth with the secret, and run the import again to enable it.' },
  };
}

export const svixOauthOf = (auth: Extract<Auth, { type: 'oauth2' }>) => ({
  grantType: 'clientCredentials',
  authMethod: auth.client_secret_in === 'body' ? 'clientSecretPost' : 'clientSecretBasic',
  clientId: auth.client_id,
  clientSecret: auth.client_secret,
  tokenUrl: auth.token_url,
  scopes: auth.scope?.split(' '),
  extraParams: auth.audience === undefined ? undefined : { audience: auth.audience },
});
