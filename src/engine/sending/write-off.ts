import { labelOf } from '../../model/alert.ts';
import { endingAt } from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import { keyBy } from '../../model/lists.ts';
import { entriesOf, type QueueSegment } from '../../model/queue.ts';
import type { Store } from '../../store/store.ts';
import type { Tx } from '../../store/transaction.ts';
import { deliveryOf, type NewDelivery } from './new-delivery.ts';

const CHUNK_SEGMENTS = 200;
const CHUNK_ENTRIES = 500;

/**
 * Delete, resume from now and abandoning write a cut-off and reply. This gives the next chunk of what the cut-off ended, as
 * deliveries for the log. It is empty once all is logged.
 */
export async function nextWriteOffs(store: Store, endpoint: Endpoint, tx: Tx): Promise<NewDelivery[]> {
  const through = endpoint.deletedAt ? undefined : endpoint.skipThrough;
  const segments: QueueSegment[] = [];
  let entries = 0;
  for (const segment of await store.queue.segments(endpoint, { after: 0, through, limit: CHUNK_SEGMENTS }, tx)) {
    if (entries >= CHUNK_ENTRIES) break;
    entries += segment.count;
    segments.push(segment);
  }
  if (segments.length === 0) return [];

  const seqs = segments.flatMap((segment) => segment.entries.map(({ seq }) => seq));
  const heads = keyBy(await store.events.headsWithSeqs(endpoint.account, seqs, tx), ({ seq }) => seq);
  const alerts = endpoint.kind === 'endpoint' ? [] : (await store.alerts.all(endpoint.account)).map(labelOf);

  return segments.flatMap((segment) => {
    const all = entriesOf(segment).map((entry) => {
      const head = heads.get(entry.seq);
      return { ...entry, event: head && { ...head, data: null } };
    });
    const alert = alerts.find(({ id }) => id === segment.alert);
    const ending = endingAt(endpoint, segment.head);
    const groups = endpoint.format === 'batch' ? [all] : all.map((entry) => [entry]);
    return groups.map((queued) => deliveryOf(endpoint, queued, { alert, ending }));
  });
}
