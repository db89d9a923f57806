import { z } from 'zod';
import { MAX_CALL_BYTES, MAX_DATA_BYTES, MAX_EVENTS_PER_CALL, type Receipt } from '../../model/event.ts';
import { exactInstant } from '../../model/instant.ts';
import { eventTypeName, words } from '../../model/text.ts';
import { presentReceipt, receiptReply } from '../replies/event.ts';
import { rawJson, unsetIfNull } from '../replies/fields.ts';
import { route } from '../route.ts';

const ENVELOPE_BYTES = 64 * 1024;

const newEvent = z
  .strictObject({
    type: eventTypeName,
    data: rawJson,
    occurred_at: unsetIfNull(exactInstant),
    text: unsetIfNull(words(2000)).describe('One line in words, for batches.'),
    idempotency_key: unsetIfNull(words(256).min(1)).describe(
      'A repeat gives the first answer while the event is kept.',
    ),
    ordering_key: unsetIfNull(words(256).min(1)).describe('Endpoints with `ordered: "key"` keep order within it.'),
    endpoint_id: unsetIfNull(z.string().max(64)).describe('Send it to this endpoint only.'),
    endpoint_url: unsetIfNull(z.string().trim()).describe('Send it only to the endpoint with this URL.'),
  })
  .refine((event) => event.endpoint_id === undefined || event.endpoint_url === undefined, {
    path: ['endpoint_url'],
    message: 'cannot be given together with endpoint_id',
  })
  .meta({ id: 'NewEvent' });

export const publishRoutes = [
  route({
    method: 'post',
    path: '/v1/events',
    name: 'publish',
    summary: 'Publish an event',
    access: 'publish',
    idempotent: true,
    maxBytes: MAX_DATA_BYTES + ENVELOPE_BYTES,
    rawField: { name: 'data' },
    body: newEvent,
    statuses: [202],
    reply: receiptReply,
    async handle({ engine, account, body, idempotencyKey }) {
      const [receipt] = await engine.publisher.publish(account, { events: [body], batch: false, idempotencyKey });
      return presentReceipt(receipt as Receipt);
    },
  }),
  route({
    method: 'post',
    path: '/v1/events/batch',
    name: 'publishBatch',
    summary: 'Publish up to 1000 events, all or none, in order',
    access: 'publish',
    idempotent: true,
    maxBytes: MAX_CALL_BYTES,
    rawField: { name: 'data', inList: 'events' },
    body: z.strictObject({ events: z.array(newEvent).min(1).max(MAX_EVENTS_PER_CALL) }),
    statuses: [202],
    reply: z.object({ data: z.array(receiptReply) }),
    async handle({ engine, account, body, idempotencyKey }) {
      const receipts = await engine.publisher.publish(account, { events: body.events, batch: true, idempotencyKey });
      return { data: receipts.map(presentReceipt) };
    },
  }),
];
