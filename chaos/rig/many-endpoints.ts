import { cloneEndpoint } from '../../bench/support/clones.ts';
import type { Api } from './api.ts';
import type { Trial } from './trial.ts';

/** Creates an account with endpoints that the checker does not judge. All but the first are copies, to save minutes. */
export async function createMany(trial: Trial, api: Api, shared: object, [first, ...others]: object[]): Promise<void> {
  await api.insist('PUT', `/v1/accounts/${api.account}`);
  const { id } = await api.post<{ id: string }>('/v1/webhook_endpoints', { ...shared, ...first }, 'first');
  const clones = others.map((fields) => ({ accountId: api.account, fields }));
  await cloneEndpoint(trial.db, id, clones);
}
