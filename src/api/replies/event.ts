import { z } from 'zod';
import { type Event, feedItem, occurredAt, type Receipt } from '../../model/event.ts';
import { anyJson, time } from './fields.ts';

const receiptFields = {
  id: z.string(),
  seq: z.int(),
  type: z.string(),
  ordering_key: z.string().nullable(),
  created_at: time,
};
const occurrence = {
  occurred_at: z.iso.datetime(),
  data: anyJson,
  erased: z.literal(true).optional().describe('Set once its data is erased. `data` is then null.'),
};

export const receiptReply = z.object(receiptFields).meta({ id: 'Receipt' });
export const eventReply = z.object({ ...receiptFields, ...occurrence }).meta({ id: 'Event' });
export const eventDetailReply = z
  .object({ ...eventReply.shape, queued_for: z.array(z.string()) })
  .meta({ id: 'EventDetail' });
export const feedItemReply = z
  .object({ id: z.int().describe("The event's seq."), event_id: z.string(), type: z.string(), ...occurrence })
  .meta({ id: 'FeedItem' });

export const presentReceipt = ({ id, seq, type, orderingKey, createdAt }: Receipt) => ({
  id,
  seq,
  type,
  ordering_key: orderingKey ?? null,
  created_at: createdAt,
});

const erasure = ({ data }: Event) => (data === null ? { erased: true as const } : {});

export const presentFeedItem = (event: Event) => ({ ...feedItem(event), ...erasure(event) });

export const presentEvent = (event: Event) => ({
  ...presentReceipt(event),
  occurred_at: occurredAt(event),
  data: event.data,
  ...erasure(event),
});
