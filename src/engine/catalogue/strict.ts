import { closest } from 'fastest-levenshtein';
import { type AccountRef, OPERATOR_ACCOUNT } from '../../model/account.ts';
import type { NewEvent } from '../../model/event.ts';
import type { EventType } from '../../model/event-type.ts';
import { invalid } from '../../model/refusal.ts';
import { typeMatcher } from '../../model/type-pattern.ts';
import type { RecentReads } from '../support/recent-reads.ts';
import { checkAgainst } from './schema-check.ts';

export interface CatalogueDependencies {
  settings: { strictEventTypes: boolean };
  recent: { eventTypes: RecentReads<EventType>; eventTypeNames: RecentReads<string[]> };
}

/** Notices have types of their own. */
export const isStrictFor = ({ settings }: CatalogueDependencies, account: AccountRef) =>
  settings.strictEventTypes && account.id !== OPERATOR_ACCOUNT;

const namesOf = async ({ recent }: CatalogueDependencies) => (await recent.eventTypeNames.get('')) ?? [];

function unknownType(field: string, given: string, names: string[]) {
  const advice = names.length > 0 ? `Did you mean ${closest(given, names)}?` : 'The catalogue is empty.';
  return invalid(field, `${given} is not in the catalogue of event types. ${advice}`);
}

/**
 * Refuses an event whose type is unknown, or whose data breaks its schema. `prefix` begins the field's name.
 * Slow checks delay only those of the same `account`, or if none is given, of the same type.
 */
export async function checkEvent(
  parts: CatalogueDependencies,
  { type, data }: NewEvent,
  prefix = '',
  account?: AccountRef,
): Promise<void> {
  const entry = await parts.recent.eventTypes.get(type);
  if (!entry) throw unknownType(`${prefix}type`, type, await namesOf(parts));
  if (entry.schema) await checkAgainst(entry.schema, data, `${prefix}data`, account?._id ?? type);
}

/** Refuses a type, or a pattern, that matches nothing in the catalogue. */
export async function checkSubscription(parts: CatalogueDependencies, account: AccountRef, events?: string[] | null) {
  if (!events || !isStrictFor(parts, account)) return;
  const names = await namesOf(parts);
  const index = events.findIndex((pattern) => pattern !== '*' && !names.some(typeMatcher(pattern)));
  if (index >= 0) throw unknownType(`events[${index}]`, events[index] as string, names);
}
