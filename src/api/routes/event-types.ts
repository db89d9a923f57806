import { z } from 'zod';
import type { EventType } from '../../model/account.ts';
import { found } from '../../model/refusal.ts';
import { eventTypeName, words } from '../../model/text.ts';
import { validate } from '../../model/validate.ts';
import { listOf, pageQuery, presentPage } from '../paging.ts';
import { anyJson, rawJson, time } from '../replies/fields.ts';
import { route } from '../route.ts';
import { alreadyExists, createOnly } from './shared.ts';

const eventTypeReply = z
  .object({ type: z.string(), description: z.string(), example: anyJson, created_at: time })
  .meta({ id: 'EventType' });

const present = ({ _id, description, example, createdAt }: EventType) => ({
  type: _id,
  description,
  example: example === null ? null : Buffer.from(example),
  created_at: createdAt,
});

export const eventTypeRoutes = [
  route({
    method: 'get',
    path: '/v1/event_types',
    name: 'listEventTypes',
    summary: 'List the catalogue of event types',
    access: 'anyKey',
    query: pageQuery,
    reply: listOf(eventTypeReply),
    handle: async ({ engine, query }) => presentPage(await engine.store.eventTypes.list(query), present),
  }),
  route({
    method: 'put',
    path: '/v1/event_types/{type}',
    name: 'putEventType',
    summary: 'Add or replace an event type in the catalogue',
    access: 'operator',
    maxBytes: 64 * 1024,
    rawField: { name: 'example' },
    body: z.strictObject({
      description: words(2000),
      example: rawJson.optional().describe('The data of a test event.'),
      create_only: createOnly,
    }),
    statuses: [200, 201],
    reply: eventTypeReply,
    async handle({ engine, path, body, setStatus }) {
      const entry = { description: body.description, example: body.example?.toString() ?? null };
      const { eventType, created } = await engine.store.eventTypes.put(
        validate(eventTypeName, path.type, 'type'),
        entry,
        body.create_only,
      );
      if (created) setStatus(201);
      else if (body.create_only) throw alreadyExists('event type', 'type');
      return present(eventType);
    },
  }),
  route({
    method: 'delete',
    path: '/v1/event_types/{type}',
    name: 'deleteEventType',
    summary: 'Remove an event type from the catalogue',
    access: 'operator',
    handle: async ({ engine, path }) => found(await engine.store.eventTypes.remove(path.type), 'event type'),
  }),
];
