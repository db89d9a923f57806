/** Tells which side changed a field, by comparing both with what the last import left. */
import { hash } from 'node:crypto';
import { stringifyExact } from '../exact-json.ts';

/** By field. A part of a field has a name of its own, such as `tls.ca`. Null and absent are the same. */
export type Values = Record<string, unknown>;

/** A digest of each value as the last import left it. */
export type Base = Record<string, string>;

export const SIDES = ['source', 'here'] as const;
export type Side = (typeof SIDES)[number];

/** Their order means nothing, and Svix gives them in any. */
const SETS = new Set(['events', 'channels', 'feature_flags']);

function inOrder(value: unknown, name: string): unknown {
  if (Array.isArray(value)) return SETS.has(name) ? value.toSorted() : value.map((item) => inOrder(item, ''));
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).toSorted(([one], [other]) => (one < other ? -1 : 1));
  return Object.fromEntries(entries.map(([key, member]) => [key, inOrder(member, key)]));
}

export const digestOf = (value: unknown, name = '') =>
  hash('sha256', stringifyExact(inOrder(value ?? null, name)), 'base64url').slice(0, 22);

const OF_NOTHING = digestOf(null);

export const baseOf = (values: Values): Base =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, digestOf(value, name)]));

export const hasChanged = (base: Base | undefined, values: Values, name: string) =>
  digestOf(values[name], name) !== (base?.[name] ?? OF_NOTHING);

export interface Merged {
  /** What it is to be here. */
  values: Values;
  base: Base;
  /** The names of the fields that only the source changed, that were only changed here, and of the rest that differ. */
  taken: string[];
  kept: string[];
  conflicts: string[];
}

/** Looks only at the fields that the source gives. Without a base, every difference is a conflict. */
export function merge(base: Base | undefined, here: Values, source: Values, prefer?: Side): Merged {
  const merged: Merged = { values: { ...here }, base: { ...base }, taken: [], kept: [], conflicts: [] };
  for (const [name, value] of Object.entries(source)) {
    const digest = digestOf(value, name);
    if (digest !== digestOf(here[name], name)) {
      const only = base && (!hasChanged(base, source, name) ? 'here' : !hasChanged(base, here, name) && 'source');
      const side = only || prefer;
      if (!side) {
        merged.conflicts.push(name);
        // No value has this digest, so the conflict lasts until someone settles it.
        if (!base) merged.base[name] = '';
        continue;
      }
      merged[side === 'source' ? 'taken' : 'kept'].push(name);
      if (side === 'source') merged.values[name] = value;
    }
    merged.base[name] = digest;
  }
  return merged;
}

/** Gives each part of the named fields a name of its own. */
export const flattened = (fields: Values, nested: string[]): Values =>
  Object.fromEntries(
    Object.entries(fields).flatMap(([name, value]) =>
      nested.includes(name)
        ? Object.entries(value ?? {}).map(([part, member]) => [`${name}.${part}`, member])
        : [[name, value]],
    ),
  );

/** The parts of a field that are set. */
export const partsOf = (values: Values, field: string): Values =>
  Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) =>
      name.startsWith(`${field}.`) && (value ?? null) !== null ? [[name.slice(field.length + 1), value]] : [],
    ),
  );

export const fieldOf = (name: string) => name.split('.')[0] as string;
