import { z } from 'zod';

const node = z.object({
  label: z.string(),
  get children() {
    return z.array(node);
  },
});

/** Schemas as their usual generators write them. */
export const SCHEMAS = {
  zod: z.toJSONSchema(
    z.object({
      id: z.uuid(),
      sku: z.string().regex(/^[A-Z]{3}-\d{4}$/),
      email: z.email().nullable(),
      total: z.int().positive(),
      at: z.iso.datetime(),
      payment: z.discriminatedUnion('kind', [
        z.object({ kind: z.literal('card'), last4: z.string().length(4) }),
        z.object({ kind: z.literal('bank'), iban: z.string() }),
      ]),
      point: z.tuple([z.number(), z.number()]),
      prices: z.record(z.string(), z.object({ cents: z.int() })),
      tree: node,
    }),
  ),
  pydantic: {
    $defs: {
      Address: { type: 'object', title: 'Address', properties: { city: { type: 'string' } }, required: ['city'] },
      Status: { enum: ['open', 'paid'], title: 'Status', type: 'string' },
    },
    type: 'object',
    properties: {
      address: { anyOf: [{ $ref: '#/$defs/Address' }, { type: 'null' }], default: null },
      status: { allOf: [{ $ref: '#/$defs/Status' }], description: 'Where it stands.' },
      version: { const: 2, title: 'Version' },
      coupon: { anyOf: [{ type: 'string' }, { type: 'null' }], deprecated: true },
    },
    required: ['status', 'version'],
  },
  merged: {
    $schema: 'http://json-schema.org/draft-07/schema#',
    definitions: { Base: { type: 'object', properties: { base_id: { type: 'integer' } }, required: ['base_id'] } },
    allOf: [{ $ref: '#/definitions/Base' }, { properties: { extra: { type: 'boolean' } }, required: ['extra'] }],
  },
  list: {
    type: 'array',
    minItems: 2,
    items: { type: 'object', properties: { line: { type: 'number' } }, required: ['line'] },
  },
};
