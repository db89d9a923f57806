import { randomUUID } from 'node:crypto';
import type { Receiver } from '../receiver/receiver.ts';
import { until } from '../support/clock.ts';
import type { Fixture, List } from './fixture.ts';

const APP = '/api/v1/app/{app}';
const ENDPOINT = `${APP}/endpoint/{endpoint}`;
const MESSAGE = `${APP}/msg/{msg}`;
const SENT_TYPE = 'routes.sent';

/** Expunging all would empty the history, so these go to an empty application beside it. */
async function application({ watch }: Fixture): Promise<void> {
  const body = { name: 'Spare' };
  const at = [(await watch.time('POST /api/v1/app', { body })).id];
  for (const method of ['PUT', 'PATCH']) await watch.time(`${method} ${APP}`, { at, body });
  await watch.time(`POST ${APP}/msg/expunge-all-contents`, { at });
  await watch.time(`DELETE ${APP}`, { at });
}

async function portal({ watch }: Fixture): Promise<void> {
  for (const path of ['app-portal-access/{app}', 'dashboard-access/{app}', 'app/{app}/expire-all'])
    await watch.time(`POST /api/v1/auth/${path}`, { at: [watch.account], body: {} });
}

async function message({ watch }: Fixture, endpointId: string): Promise<void> {
  const body = { eventType: SENT_TYPE, payload: {} };
  const at = [watch.account, (await watch.time(`POST ${APP}/msg`, { at: [watch.account], body })).id];
  const attempts = async () => (await watch.untimed<List>(`GET ${APP}/attempt/msg/{msg}`, { at })).data;
  const attempt = await until('the message has an attempt', async () => (await attempts())[0]);
  await watch.time(`DELETE ${MESSAGE}/attempt/{attempt}/content`, { at: [...at, attempt.id] });
  await watch.time(`POST ${MESSAGE}/endpoint/{endpoint}/resend`, { at: [...at, endpointId] });
  await watch.time(`DELETE ${MESSAGE}/content`, { at });
}

/** The life of an event type, and of an endpoint that is sent one message of it. */
async function typeAndEndpoint(fixture: Fixture, receiver: Receiver): Promise<void> {
  const { watch } = fixture;
  const type = { description: 'Sent once.', schemas: { 1: { type: 'object', examples: [{}] } } };
  await watch.time('POST /api/v1/event-type', { body: { ...type, name: SENT_TYPE } });
  for (const method of ['PUT', 'PATCH'])
    await watch.time(`${method} /api/v1/event-type/{name}`, { at: [SENT_TYPE], body: type });

  const endpoint = { url: receiver.urlAnswering(200, randomUUID()), filterTypes: [SENT_TYPE] };
  const { id } = await watch.time(`POST ${APP}/endpoint`, { at: [watch.account], body: endpoint });
  const at = [watch.account, id];
  await message(fixture, id);
  const headers = { headers: { 'X-Tenant': 'acme' } };
  const since = new Date(Date.now() - 60_000);
  const changes: [method: string, path: string, body: object][] = [
    ['PUT', '', endpoint],
    ['PATCH', '', { description: 'Changed.' }],
    ['PUT', '/headers', headers],
    ['PATCH', '/headers', headers],
    ['POST', '/secret/rotate', {}],
    ['POST', '/send-example', { eventType: SENT_TYPE }],
    ['POST', '/recover', { since }],
    ['POST', '/replay-missing', { since }],
    ['PATCH', '/transformation', { code: 'const handler = (webhook) => webhook' }],
  ];
  for (const [method, path, body] of changes) await watch.time(`${method} ${ENDPOINT}${path}`, { at, body });
  await watch.time(`DELETE ${ENDPOINT}`, { at });
  await watch.time('DELETE /api/v1/event-type/{name}', { at: [SENT_TYPE], query: { expunge: 'true' } });
}

/** Each frees the names that it took, so it can run again. */
export const SVIX_CHANGES = [application, portal, typeAndEndpoint];
