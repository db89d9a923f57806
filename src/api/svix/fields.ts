/** Parts of requests that several of Svix's operations share. */
import { z } from 'zod';
import { timeBound } from '../../model/instant.ts';
import { storedJson } from '../../model/raw-json.ts';

/** These replies are not in our OpenAPI document, so they need no schema. */
export const someJson = z.unknown();

export const truth = z.stringbool('must be true or false');

/** Clients send a list with commas between, or the parameter once for each item. */
export const listParameter = (item: z.ZodType<string, string>) =>
  z
    .union([z.string(), z.array(z.string())])
    .transform((given) => [given].flat().flatMap((text) => text.split(',')))
    .pipe(z.array(item).max(500));

export const spanQuery = { before: timeBound.optional(), after: timeBound.optional() };

/** Svix leaves out both ends. */
export const spanOf = ({ before, after }: { before?: Date | undefined; after?: Date | undefined }) => ({
  since: after && new Date(after.getTime() + 1),
  until: before,
});

const rate = z.int().min(0).max(65_535).nullish();
export const rateFields = { rateLimit: rate, throttleRate: rate };

/** It has two names, the older first. Undefined if neither is given. */
export function rateOf({ rateLimit, throttleRate }: { rateLimit?: number | null; throttleRate?: number | null }) {
  if (throttleRate === undefined && rateLimit === undefined) return undefined;
  return (throttleRate ?? rateLimit) || null;
}

export const presentRate = (limit: number | null = null) => ({ rateLimit: limit, throttleRate: limit });

/** Svix's clients take only strings here, and ours may have stored any JSON. */
export function presentMetadata(text = '{}') {
  const entries = Object.entries(JSON.parse(text));
  if (entries.every(([, value]) => typeof value === 'string')) return storedJson(text);
  return Object.fromEntries(
    entries.map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)]),
  );
}

/** An engine's change takes a field that is present as one that is to be set. */
export const withoutUnset = <Fields extends object>(fields: Fields) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;
