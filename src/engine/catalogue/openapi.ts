import type { EventType } from '../../model/event-type.ts';
import { storedJson } from '../../model/raw-json.ts';

/** OpenAPI allows fewer characters in a component's name than we do in a type. */
const componentOf = (type: string) => type.replace(/[_:/]/g, (character) => `_${character.charCodeAt(0).toString(16)}`);

/** A reference within a schema must now start from the root of the whole document, unless an `$id` keeps its base. */
function embedded(text: string, home: string): object {
  const schema = JSON.parse(text);
  if (schema.$id) return schema;
  const rebase = (name: string, value: unknown) =>
    name === '$ref' && typeof value === 'string' && /^#(\/|$)/.test(value) ? home + value.slice(1) : value;
  return JSON.parse(text, rebase);
}

const homeOf = (type: string) => `#/components/schemas/${componentOf(type)}`;

function webhookOf(
  { _id: type, description, example, schema, deprecated = false, createdAt }: EventType,
  isRaw: boolean,
) {
  const data = schema ? { $ref: homeOf(type) } : {};
  const properties = {
    id: { type: 'string' },
    type: { const: type },
    created_at: { type: 'string', format: 'date-time' },
    data,
  };
  const envelope = { id: `evt_${'0'.repeat(28)}`, type, created_at: createdAt, data: storedJson(example) };
  const content = {
    schema: isRaw ? data : { type: 'object', required: Object.keys(properties), properties },
    ...(example !== null && { example: isRaw ? envelope.data : envelope }),
  };
  const requestBody = { required: true, content: { 'application/json': content } };
  const responses = { '2XX': { description: 'The event was received.' } };
  return { post: { operationId: type, summary: type, description, deprecated, requestBody, responses } };
}

/** The catalogue as OpenAPI 3.1. With `isRaw`, a body is the event's data alone. */
export const catalogueDocument = (brand: string, types: EventType[], isRaw: boolean) => ({
  openapi: '3.1.0',
  info: { title: `${brand} webhooks`, version: '1' },
  webhooks: Object.fromEntries(types.map((entry) => [entry._id, webhookOf(entry, isRaw)])),
  components: {
    schemas: Object.fromEntries(
      types.flatMap(({ _id, schema }) => (schema ? [[componentOf(_id), embedded(schema, homeOf(_id))]] : [])),
    ),
  },
});
