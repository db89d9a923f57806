import { createRequire } from 'node:module';
import { Ajv, type AnySchemaObject, type ErrorObject, type Options } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import type { DataValidationCxt } from 'ajv/dist/types/index.js';
import Ajv4 from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { EXACT_KEYWORDS } from './keywords.ts';
import { hasLoop } from './loops.ts';
import { parseWithDigits } from './numbers.ts';

/** Many patterns in use, such as `\d\-\d`, are errors in a Unicode expression and fine in a plain one. */
function regExp(pattern: string, flags: string): RegExp {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return new RegExp(pattern);
  }
}

const OPTIONS: Options = {
  // Schemas in the wild carry keywords of their own, such as OpenAPI's `example`.
  strict: false,
  logger: false,
  // Otherwise `{}` has a property `toString`.
  ownProperties: true,
  validateSchema: false,
  code: { regExp: Object.assign(regExp, { code: 'regExp' }) },
};

const DRAFT_6 = createRequire(import.meta.url)('ajv/dist/refs/json-schema-draft-06.json');

/** By the path of the `$schema` URL. */
const DRAFTS = new Map<string, () => Ajv>([
  ['draft-04', () => new Ajv4(OPTIONS)],
  ['draft-06', () => new Ajv({ ...OPTIONS, defaultMeta: DRAFT_6.$id, meta: false }).addMetaSchema(DRAFT_6)],
  ['draft-07', () => new Ajv(OPTIONS)],
  ['draft/2019-09', () => new Ajv2019(OPTIONS)],
  ['draft/2020-12', () => new Ajv2020(OPTIONS)],
]);

/** Kept, as compiling a draft's own schema takes longer than compiling most others. */
const judges = new Map<string, Ajv>();

function draftOf({ $schema }: AnySchemaObject): string {
  if ($schema === undefined || /^https?:\/\/json-schema\.org\/schema#?$/.test($schema)) return 'draft/2020-12';
  return [...DRAFTS.keys()].find((draft) => String($schema).includes(draft)) ?? '';
}

/** Gives the first place at which JSON text breaks the schema, if it does. */
export type Validate = (json: string) => ErrorObject | undefined;

/** Throws an error that says why, if the text is not a schema that can be used. */
export function compileSchema(text: string): Validate {
  const [schema] = parseWithDigits(text) as [AnySchemaObject];
  const draft = draftOf(schema);
  const newAjv = DRAFTS.get(draft);
  if (!newAjv) throw new Error(`$schema is ${schema.$schema}`);
  if (schema.$async) throw new Error('$async is not JSON Schema');
  // Its URL is written in several ways, and Ajv knows one.
  delete schema.$schema;
  const judge = judges.get(draft) ?? newAjv();
  judges.set(draft, judge);
  judge.validateSchema(schema, true);
  if (hasLoop(schema)) throw new Error('its $ref leads back to itself, so a check would never end');

  // Each gets an instance of its own, so that two can have the same `$id`.
  const ajv = addFormats.default(newAjv());
  // After draft 4 it means nothing, but Ajv refuses it.
  if (draft !== 'draft-04') ajv.removeKeyword('id');
  for (const definition of EXACT_KEYWORDS) ajv.removeKeyword(definition.keyword).addKeyword(definition);
  const fits = ajv.compile(schema);
  return (json) => {
    const holder = parseWithDigits(json);
    const context = { parentData: holder, parentDataProperty: 0 } as unknown as DataValidationCxt;
    return fits(holder[0], context) ? undefined : fits.errors?.at(-1);
  };
}
