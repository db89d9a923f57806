import type { Endpoint } from '../../model/endpoint.ts';
import { parseExact, stringifyExact } from '../../model/exact-json.ts';
import { compileSubscription, type Matcher, type Subscription } from '../../model/subscription.ts';
import type { Store } from '../../store/store.ts';

export interface SubscriptionHistory {
  /** Whether any of its subscriptions reads an event's data. */
  hasFilter: boolean;
  at(time: Date): Matcher;
}

/** The fields that an audit entry says were replaced. */
function replacedIn(old: string): Partial<Subscription> {
  const { events, filter, channels } = parseExact(old) as Partial<Omit<Subscription, 'filter'>> & {
    filter?: object | null;
  };
  return {
    ...(events !== undefined && { events }),
    ...(filter !== undefined && { filter: filter && stringifyExact(filter) }),
    ...(channels !== undefined && { channels }),
  };
}

export function presentSubscriptionOnly(endpoint: Endpoint): SubscriptionHistory {
  const matches = compileSubscription(endpoint);
  return { hasFilter: endpoint.filter !== null, at: () => matches };
}

/** What an endpoint subscribed to at each moment from `since` on. It undoes the audit log's changes, newest first. */
export async function subscriptionHistory(
  { store }: { store: Store },
  endpoint: Endpoint,
  since: Date,
): Promise<SubscriptionHistory> {
  const versions: { from: Date; subscription: Subscription; matches?: Matcher }[] = [];
  let subscription: Subscription = { events: endpoint.events, filter: endpoint.filter, channels: endpoint.channels };
  for (const { createdAt, old } of await store.audit.subscriptionChanges(endpoint._id, since)) {
    versions.push({ from: createdAt, subscription });
    subscription = { ...subscription, ...replacedIn(old ?? '{}') };
  }
  const first: (typeof versions)[number] = { from: since, subscription };
  return {
    hasFilter: [...versions, first].some((version) => version.subscription.filter !== null),
    at(time) {
      const version = versions.find(({ from }) => from < time) ?? first;
      version.matches ??= compileSubscription(version.subscription);
      return version.matches;
    },
  };
}
