import { randomUUID } from 'node:crypto';
import { FAST } from '../contenders/audience.ts';
import type { Receiver } from '../receiver/receiver.ts';
import type { Fixture } from './fixture.ts';

const TYPE = 'routes.imported';

export async function importAndExport({ watch }: Fixture, receiver: Receiver): Promise<void> {
  const at = [randomUUID()];
  const endpoints = [{ id: 'ep_spare', fields: { url: receiver.urlAnswering(200, randomUUID()), ...FAST } }];
  await watch.time('POST /v1/accounts/{id}/import', { at, body: { source: 'file', fields: {}, endpoints } });
  const events = [{ id: 'msg_spare', type: TYPE, data: {}, created_at: new Date() }];
  await watch.time('POST /v1/accounts/{id}/import/events', { at, body: { events } });
  await watch.time('POST /v1/accounts/{id}/export', { at: [watch.account] });
  await watch.time('POST /v1/accounts/{id}/export/changes', { at, body: { endpoints } });
  await watch.time('PUT /v1/accounts/{id}/moved', { at, body: { moved: true } });
  await watch.untimed('PUT /v1/accounts/{id}/moved', { at, body: { moved: false } });
  await watch.untimed('DELETE /v1/accounts/{id}', { at });
  const event_types = [{ type: TYPE, fields: { description: 'Sent to no one.' } }];
  await watch.time('POST /v1/imports/event_types', { body: { source: 'file', event_types } });
  await watch.untimed('DELETE /v1/event_types/{type}', { at: [TYPE] });
}
