import { useSession } from '../shell/session.ts';
import type { EventType } from './types.ts';
import { SELDOM_MS, useResource } from './use-resource.ts';

export const labelOf = ({ type, deprecated }: EventType) => (deprecated ? `${type} (deprecated)` : type);

/** The operator's event types that are on offer, by name. Empty until they are read. */
export function useCatalogue(): EventType[] {
  const { api } = useSession();
  const { value } = useResource('', () => api.listAll<EventType>('/v1/event_types'), SELDOM_MS);
  return value?.filter(({ archived }) => !archived).toSorted((one, other) => one.type.localeCompare(other.type)) ?? [];
}
