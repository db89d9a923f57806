import { checkSchema, fitsSchema } from './schema-check.ts';

const DRAFT_7 = 'http://json-schema.org/draft-07/schema#';

type Schema = Record<string, unknown>;

/** As JSON texts. */
export const examplesOf = (schema: Schema | undefined) =>
  (Array.isArray(schema?.examples) ? schema.examples : []).map((example) => JSON.stringify(example));

/** Our catalogue has the latest version, and its first example if that fits. Svix's schemas are of draft 7 unless they say. */
export async function schemaFields(schemas: Record<string, Schema> | null | undefined) {
  const latest = Object.entries(schemas ?? {})
    .toSorted(([one], [other]) => one.localeCompare(other, 'en', { numeric: true }))
    .at(-1)?.[1];
  if (!latest) return { schemaVersions: null, schema: null, example: null };
  const schema = JSON.stringify({ $schema: DRAFT_7, ...latest });
  await checkSchema(schema);
  const [example = null] = examplesOf(latest);
  return {
    schemaVersions: JSON.stringify(schemas),
    schema,
    example: example && (await fitsSchema(schema, example)) ? example : null,
  };
}
