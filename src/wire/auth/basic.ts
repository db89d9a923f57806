import type { Auth } from '../../model/credentials.ts';
import type { Authorizer } from './authorizer.ts';

export const basic = ({ username, password }: Extract<Auth, { type: 'basic' }>): Authorizer => ({
  header: async () => `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`,
  answered() {},
  secrets: [password],
});
