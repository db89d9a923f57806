import { differences, newAuditEntry } from '../../model/audit.ts';
import { eventTypeValues } from '../../model/audited-values.ts';
import { clock } from '../../model/clock.ts';
import type { EventType } from '../../model/event-type.ts';
import { found } from '../../model/refusal.ts';
import { checkAgainst, checkSchema } from '../catalogue/schema-check.ts';
import type { ChangeDependencies } from './change.ts';

type Dependencies = Pick<ChangeDependencies, 'store' | 'author' | 'freshness'> & {
  settings: { strictEventTypes: boolean };
};

/** Only a strict service keeps any of the catalogue in memory. */
const settle = ({ settings, freshness }: Dependencies) => settings.strictEventTypes && freshness.settle();

export type EventTypeFields = Omit<EventType, '_id' | 'createdAt' | 'updatedAt'>;

/** What is the same as in `known` passes, so that a type stored under looser rules can still be archived. */
async function checkNew({ schema, example }: EventTypeFields, known: EventTypeFields | null): Promise<void> {
  if (!schema || (schema === known?.schema && example === known.example)) return;
  await checkSchema(schema);
  if (example !== null) await checkAgainst(schema, example, 'example');
}

/** Stores what `fieldsAfter` makes of the type as it is, if it exists. That may throw a refusal. */
export async function putEventType(
  parts: Dependencies,
  _id: string,
  fieldsAfter: (before: EventType | null) => EventTypeFields,
) {
  const { store, author } = parts;
  // First, as a transaction that waited for a slow check would look abandoned. It checks again only after a race.
  const current = await store.eventTypes.find(_id);
  const checked = fieldsAfter(current);
  await checkNew(checked, current);
  const result = await store.transaction(async (tx) => {
    const before = await store.eventTypes.find(_id, tx);
    const entry = fieldsAfter(before);
    await checkNew(entry, checked);
    const now = clock.date();
    const eventType: EventType = { ...entry, _id, createdAt: before?.createdAt ?? now, updatedAt: now };
    await store.eventTypes.save(eventType, tx);
    const values = eventTypeValues(eventType);
    const change = before ? differences(eventTypeValues(before), values) : { new: values };
    const action = before ? 'event_type.updated' : 'event_type.created';
    if (change) await store.audit.insert(newAuditEntry(author, null, { action, objectId: _id, ...change }), tx);
    return { eventType, created: !before };
  });
  await settle(parts);
  return result;
}

export async function deleteEventType(parts: Dependencies, type: string): Promise<void> {
  const { store, author } = parts;
  await store.transaction(async (tx) => {
    const old = eventTypeValues(found(await store.eventTypes.remove(type, tx), 'event type'));
    await store.audit.insert(newAuditEntry(author, null, { action: 'event_type.deleted', objectId: type, old }), tx);
  });
  await settle(parts);
}
