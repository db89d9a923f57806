import type { Auth } from '../../model/credentials.ts';
import type { Authorizer, Means } from './authorizer.ts';
import { basic } from './basic.ts';
import { oauth2 } from './oauth2.ts';

export function authorizerFor(auth: Auth, means: Means): Authorizer {
  switch (auth.type) {
    case 'basic':
      return basic(auth);
    case 'oauth2':
      return oauth2(auth, means);
  }
}
