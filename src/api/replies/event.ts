import { z } from 'zod';
import { type Event, feedItem, occurredAt, type Receipt } from '../../model/event.ts';
import { SEARCHED_FIELDS } from '../../model/text-search.ts';
import { flag } from '../paging.ts';
import { anyJson, time, withheld } from './fields.ts';

const receiptFields = {
  id: z.string(),
  seq: z.int(),
  type: z.string(),
  tags: z.array(z.string()),
  channels: z.array(z.string()),
  idempotency_key: z.string().nullable(),
  ordering_key: z.string().nullable(),
  recipients: z
    .int()
    .nullable()
    .describe('How many endpoints it was queued for. Null for imported events, and those from before 0.4.0.'),
  created_at: time,
};
const occurrence = {
  occurred_at: z.iso.datetime(),
  data: anyJson,
  withheld,
  erased: z.literal(true).optional().describe('Set once its data is erased. `data` is then null.'),
};

const PREVIEW_BYTES = 200;

export const preview = flag.describe('Give `data_preview`, and null for `data`.').optional();
const previewed = {
  data_preview: z.string().optional().describe('With `preview`: the start of the JSON text of `data`.'),
};

export const receiptReply = z.object(receiptFields).meta({ id: 'Receipt' });
export const listedEventReply = z
  .object({
    ...receiptFields,
    ...occurrence,
    ...previewed,
    account_id: z.string().optional().describe('With `all_accounts`.'),
    match: z
      .object({ field: z.enum(SEARCHED_FIELDS), before: z.string(), text: z.string(), after: z.string() })
      .optional()
      .describe('With `q`: where it first stands.'),
  })
  .meta({ id: 'Event' });
export const eventDetailReply = z
  .object({ ...receiptFields, ...occurrence, text: z.string().optional(), queued_for: z.array(z.string()) })
  .meta({ id: 'EventDetail' });
export const feedItemReply = z
  .object({
    id: z.int().describe("The event's seq."),
    event_id: z.string(),
    type: z.string(),
    ...occurrence,
    ...previewed,
  })
  .meta({ id: 'FeedItem' });

export const presentReceipt = ({
  id,
  seq,
  type,
  tags = [],
  channels = [],
  dedupeKey,
  orderingKey,
  recipients,
  createdAt,
}: Receipt) => ({
  id,
  seq,
  type,
  tags,
  channels,
  recipients: recipients ?? null,
  idempotency_key: dedupeKey ?? null,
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

/** A character that the cut would split is left out. */
export const shortened = ({ data }: Event, query: { preview?: boolean | undefined }) =>
  query.preview && data
    ? { data: null, data_preview: new TextDecoder().decode(data.subarray(0, PREVIEW_BYTES), { stream: true }) }
    : {};

export const presentListedEvent = (event: Event, query: { preview?: boolean | undefined }) => ({
  ...presentEvent(event),
  ...shortened(event, query),
});
