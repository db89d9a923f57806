import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { invalid } from '../../model/refusal.ts';

/** Schemas in the wild carry keywords of their own, such as OpenAPI's `example`. */
const OPTIONS = { strict: false, logger: false } as const;

/** Each gets an instance of its own, so that two can have the same `$id`. */
function compile(text: string): ValidateFunction {
  const schema = JSON.parse(text);
  if (schema.$async) throw new Error('$async is not JSON Schema');
  const isDraft7 = /draft-07/.test(schema.$schema);
  const ajv = isDraft7 ? new Ajv(OPTIONS) : new Ajv2020(OPTIONS);
  return addFormats.default(ajv).compile({ ...schema, $schema: isDraft7 ? undefined : schema.$schema });
}

const compiled = new LRUCache<string, ValidateFunction>({ max: 2000, memoMethod: compile });

export function checkSchema(text: string): void {
  try {
    compiled.memo(text);
  } catch (error) {
    throw invalid('schema', `is not a JSON Schema of draft 2020-12 or 7: ${(error as Error).message}`);
  }
}

function explain(field: string, { instancePath, keyword, params, message }: ErrorObject) {
  const steps = instancePath.split('/').slice(1);
  const path = steps.map((step) =>
    /^\d+$/.test(step) ? Number(step) : step.replaceAll('~1', '/').replaceAll('~0', '~'),
  );
  const at = (...more: string[]) => field + z.core.toDotPath(['_', ...path, ...more]).slice(1, 200);
  if (keyword === 'required') return invalid(at(params.missingProperty), 'is required by the schema');
  if (keyword === 'additionalProperties') return invalid(at(params.additionalProperty), 'is not in the schema');
  return invalid(at(), message ?? 'does not fit the schema');
}

export const fitsSchema = (schema: string, json: string) => compiled.memo(schema)(JSON.parse(json));

/** Refuses JSON that breaks the schema, naming the path under `field`. */
export function checkAgainst(schema: string, json: string, field: string): void {
  const fits = compiled.memo(schema);
  if (!fits(JSON.parse(json))) throw explain(field, fits.errors?.at(-1) as ErrorObject);
}
