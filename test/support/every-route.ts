import { routes } from '../../src/api/routes/index.ts';
import { startReceiver } from './receiver.ts';

export { routes };

/** A new account with one of everything, and a way to aim any route at it. A new kind of id must be added here. */
export async function furnishedAccount(admin) {
  const api = await admin.newAccount();
  const receiver = await startReceiver();
  const endpoint = await api.endpoint(receiver, { workflow_per: 'failure' });
  const event = await api.publish();
  const [delivery] = await api.logBecomes(endpoint, ['sent']);
  const alert = await api.post('/api/v1/alerts', {
    name: 'a',
    channel: 'webhook',
    webhook_url: `${receiver.url}/alert`,
  });
  const key = await api.post(`/v1/accounts/${api.accountId}/keys`, { role: 'read' });
  const ids = {
    accounts: api.accountId,
    keys: key.id,
    portal_sessions: (await api.post(`/v1/accounts/${api.accountId}/portal_sessions`)).id,
    operator_keys: (await admin.post('/v1/operator_keys', { name: 'a', scopes: ['read'] })).id,
    operations: (await admin.post('/v1/operations', { action: 'retry', select: { host: 'none.test' } })).id,
    event_types: 'a.type',
    events: event.id,
    webhook_endpoints: endpoint.id,
    deliveries: delivery.id,
    alerts: alert.id,
  };

  function pathOf(route) {
    return route.path.replace(/(\w+)\/\{\w+\}/g, (_, kind) => {
      if (!ids[kind]) throw new Error(`No ${kind} to try ${route.path} on.`);
      return `${kind}/${ids[kind]}`;
    });
  }
  return { api, receiver, ids, pathOf };
}
