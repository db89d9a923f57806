import { queuedFor } from '../../engine/backlog.ts';
import { eraseEvent } from '../../engine/control/erase-event.ts';
import { found } from '../../model/refusal.ts';
import { typePattern } from '../../model/subscription.ts';
import { listOf, nextSeq, numberedPageQuery, spanFields } from '../paging.ts';
import { eventDetailReply, eventReply, presentEvent } from '../replies/event.ts';
import { route } from '../route.ts';

export const eventRoutes = [
  route({
    method: 'get',
    path: '/v1/events',
    name: 'listEvents',
    summary: 'List events, newest first',
    access: 'read',
    query: numberedPageQuery.extend({
      type: typePattern.describe('`order.*` matches a prefix.').optional(),
      ...spanFields,
    }),
    reply: listOf(eventReply),
    async handle({ engine, account, query }) {
      const page = await engine.store.events.list(account._id, {
        ...query,
        type: query.type === '*' ? undefined : query.type,
      });
      return { data: page.rows.map(presentEvent), next_cursor: nextSeq(page) };
    },
  }),
  route({
    method: 'get',
    path: '/v1/events/{id}',
    name: 'getEvent',
    summary: 'Read an event, and where it still waits',
    access: 'read',
    reply: eventDetailReply,
    async handle({ engine, account, path }) {
      const event = found(await engine.store.events.find(account._id, path.id), 'event');
      return { ...presentEvent(event), queued_for: await queuedFor(engine, event) };
    },
  }),
  route({
    method: 'delete',
    path: '/v1/events/{id}',
    name: 'eraseEvent',
    summary: "Erase an event's data and the responses to it",
    access: 'admin',
    handle: ({ engine, account, path }) => eraseEvent(engine, account._id, path.id),
  }),
];
