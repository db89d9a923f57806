import { z } from 'zod';
import { examplesOf, schemaFields } from '../../engine/catalogue/svix-schemas.ts';
import { deleteEventType, type EventTypeFields, putEventType } from '../../engine/control/event-types.ts';
import { type EventType, isShownTo } from '../../model/event-type.ts';
import { storedJson } from '../../model/raw-json.ts';
import { conflict, found } from '../../model/refusal.ts';
import { storedTypeName, words } from '../../model/text.ts';
import { validate } from '../../model/validate.ts';
import { jsonObject } from '../replies/fields.ts';
import { route } from '../route.ts';
import { someJson, truth, withoutUnset } from './fields.ts';
import { orderedPageQuery, readPage } from './pages.ts';
import { isStillTaken } from './repeats.ts';

export const featureFlags = z.array(words(256).min(1)).max(100).nullish();

const eventTypePatch = z.strictObject({
  description: words(20_000).optional(),
  archived: z.boolean().nullish(),
  deprecated: z.boolean().nullish(),
  groupName: words(256).nullish(),
  schemas: z.record(z.string(), jsonObject).nullish(),
  featureFlag: words(256).min(1).nullish(),
  featureFlags,
});
const eventTypePut = eventTypePatch.required({ description: true });

const BLANK: EventTypeFields = { description: '', example: null };

/** As JSON texts. */
export function examplesIn({ schema, example }: EventType): string[] {
  const listed = examplesOf(JSON.parse(schema ?? '{}'));
  return listed.length === 0 && example !== null ? [example] : listed;
}

async function fieldsOf(body: z.output<typeof eventTypePatch>): Promise<Partial<EventTypeFields>> {
  const { featureFlag: flag, featureFlags: flags } = body;
  return withoutUnset({
    description: body.description,
    archived: body.archived ?? undefined,
    deprecated: body.deprecated ?? undefined,
    group: body.groupName,
    featureFlags: flag === undefined && flags === undefined ? undefined : (flags ?? (flag ? [flag] : [])),
    ...(body.schemas !== undefined && (await schemaFields(body.schemas))),
  });
}

function present(entry: EventType, hasContent = true) {
  const { schema, schemaVersions = null, featureFlags: flags = [] } = entry;
  return {
    name: entry._id,
    description: entry.description,
    archived: entry.archived ?? false,
    deprecated: entry.deprecated ?? false,
    groupName: entry.group ?? null,
    featureFlag: flags[0] ?? null,
    featureFlags: flags.length > 0 ? flags : null,
    schemas: hasContent ? (storedJson(schemaVersions) ?? (schema ? { 1: storedJson(schema) } : null)) : null,
    createdAt: entry.createdAt,
    updatedAt: entry.updatedAt ?? entry.createdAt,
  };
}

export const eventTypeRoutes = [
  route({
    method: 'get',
    path: '/api/v1/event-type',
    name: 'svix.eventType.list',
    access: 'anyKey',
    query: orderedPageQuery.extend({ include_archived: truth.default(false), with_content: truth.default(false) }),
    reply: someJson,
    handle: ({ engine, caller, query }) =>
      readPage(query, 'ascending', async (from, isAscending) => {
        const entries = await engine.store.eventTypes.listAfter(from, query.limit + 1, isAscending);
        const isShown = (entry: EventType) =>
          isShownTo(caller.key)(entry) && (query.include_archived || !entry.archived);
        const rows = entries.map((entry) => ({
          key: entry._id,
          row: isShown(entry) ? present(entry, query.with_content) : undefined,
        }));
        return { rows, hasMore: entries.length > query.limit };
      }),
  }),
  route({
    method: 'post',
    path: '/api/v1/event-type',
    name: 'svix.eventType.create',
    access: 'operatorManage',
    idempotent: true,
    body: eventTypePut.extend({ name: storedTypeName }),
    statuses: [201],
    reply: someJson,
    async handle({ engine, body: { name, ...body }, idempotencyKey }) {
      const createdBy = idempotencyKey?.id;
      const first = createdBy && (await engine.store.eventTypes.lastCreatedBy(createdBy));
      if (first && isStillTaken(first.updatedAt ?? first.createdAt)) return present(first);
      const fields = await fieldsOf({ ...body, schemas: body.schemas ?? undefined });
      const { eventType } = await putEventType(engine, name, (before) => {
        // A repeat that overlaps the first call finds its work only here.
        if (before && !first && createdBy && before.createdBy === createdBy) return before;
        if (before && !before.archived) throw conflict('An event type with this name exists.');
        // One that comes back from the archive keeps its schemas, unless it is given new ones.
        const { schema, schemaVersions, example = null } = before ?? {};
        return { ...BLANK, schema, schemaVersions, example, createdBy, ...fields };
      });
      return present(eventType);
    },
  }),
  route({
    method: 'get',
    path: '/api/v1/event-type/{name}',
    name: 'svix.eventType.get',
    access: 'anyKey',
    reply: someJson,
    handle: async ({ engine, caller, path }) =>
      present(
        found((await engine.store.eventTypes.table.withIds([path.name])).find(isShownTo(caller.key)), 'event type'),
      ),
  }),
  route({
    method: 'put',
    path: '/api/v1/event-type/{name}',
    name: 'svix.eventType.put',
    access: 'operatorManage',
    body: eventTypePut,
    reply: someJson,
    async handle({ engine, path, body, setStatus }) {
      const name = validate(storedTypeName, path.name, 'name');
      const fields = await fieldsOf(body);
      const { eventType, created } = await putEventType(engine, name, () => ({ ...BLANK, ...fields }));
      if (created) setStatus(201);
      return present(eventType);
    },
  }),
  route({
    method: 'patch',
    path: '/api/v1/event-type/{name}',
    name: 'svix.eventType.patch',
    access: 'operatorManage',
    body: eventTypePatch,
    reply: someJson,
    async handle({ engine, path, body }) {
      const fields = await fieldsOf(body);
      const patched = (before: EventType | null) => ({ ...found(before, 'event type'), ...fields });
      return present((await putEventType(engine, path.name, patched)).eventType);
    },
  }),
  route({
    method: 'delete',
    path: '/api/v1/event-type/{name}',
    name: 'svix.eventType.delete',
    access: 'operatorManage',
    query: z.strictObject({ expunge: truth.default(false) }),
    handle: ({ engine, path, query }) =>
      query.expunge
        ? deleteEventType(engine, path.name)
        : putEventType(engine, path.name, (before) => ({ ...found(before, 'event type'), archived: true })),
  }),
];
