import type { Delivery } from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import type { Page, PageRequest } from '../../model/page.ts';
import { queueKeyOf } from '../../model/queue.ts';
import { MAX_COUNTED } from '../../store/queue.ts';
import type { Store } from '../../store/store.ts';

/** The delivery that holds up a key, and how many events wait with it. */
export type BlockedKey = Delivery & { backlog: number };

export async function blockedKeys(
  { store }: { store: Store },
  endpoint: Endpoint,
  request: PageRequest,
): Promise<Page<BlockedKey>> {
  if (endpoint.ordered !== 'key') return { rows: [], hasMore: false };
  return store.atOneInstant(async (instant) => {
    const { rows, hasMore } = await store.deliveries.listFailing(endpoint, request, instant);
    const keys = rows.map(({ orderingKey }) => queueKeyOf(orderingKey));
    const queued = keys.length > 0 ? await store.queue.countByKey(endpoint, keys, instant) : [];
    return {
      rows: rows.map((row, index) => ({ ...row, backlog: Math.min(MAX_COUNTED, 1 + (queued[index] ?? 0)) })),
      hasMore,
    };
  });
}
