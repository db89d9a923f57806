import { z } from 'zod';
import { historyOutcome, importHistory, type PastEvent } from '../../engine/import/history.ts';
import { clock } from '../../model/clock.ts';
import { MAX_CALL_BYTES, MAX_EVENTS_PER_CALL } from '../../model/event.ts';
import { foreignId } from '../../model/import/records.ts';
import { timeBound } from '../../model/instant.ts';
import { orRefusal, Refusal } from '../../model/refusal.ts';
import { channels, storedTypeName, tags, words } from '../../model/text.ts';
import { validate } from '../../model/validate.ts';
import { rawJson, unsetIfNull } from '../replies/fields.ts';
import { route } from '../route.ts';

const pastEvent = z.strictObject({
  id: foreignId.refine((id) => !id.startsWith('evt_'), 'must not start with evt_'),
  type: storedTypeName,
  data: rawJson,
  created_at: timeBound,
  idempotency_key: unsetIfNull(words(256).min(1)),
  tags: unsetIfNull(tags),
  channels: unsetIfNull(channels),
  erased: z.boolean().default(false).describe('The source no longer has its data.'),
});

const bodyOf = <Item extends z.ZodType>(item: Item) =>
  z.strictObject({
    events: z.array(item).max(MAX_EVENTS_PER_CALL).describe('Oldest first.'),
    dry_run: z.boolean().default(false),
  });

function read(item: unknown): PastEvent | Refusal {
  const { data } = Object(item);
  if (data instanceof Refusal) return data;
  return orRefusal(() => {
    const { id, created_at: time, erased, ...event } = validate(pastEvent, item, 'event');
    const now = clock.date();
    const times = { createdAt: new Date(Math.min(Number(time), Number(now))), occurred_at: time.toISOString() };
    return { ...event, ...times, importedId: id, eraseAt: erased ? now : undefined };
  });
}

export const importHistoryRoute = route({
  method: 'post',
  path: '/v1/accounts/{id}/import/events',
  name: 'importEvents',
  summary: 'Store events that another sender has sent, under their own ids; nothing is sent',
  access: 'operator',
  maxBytes: MAX_CALL_BYTES,
  rawField: { name: 'data', inList: 'events', keepsRefusals: true },
  body: bodyOf(z.unknown()),
  documentedBody: bodyOf(pastEvent),
  reply: z.object({ data: z.array(historyOutcome).describe('For each event in turn.') }),
  handle: async ({ engine, path, body }) => ({
    data: await importHistory(engine, path.id, body.events.map(read), body.dry_run),
  }),
});
