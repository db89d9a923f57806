import { labelOf } from '../../model/alert.ts';
import { clock } from '../../model/clock.ts';
import { ended, endingAt, newDelivery } from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import { keyBy } from '../../model/lists.ts';
import { deliveryIdOf, entriesOf, type Queued, type QueueSegment } from '../../model/queue.ts';
import type { Store } from '../../store/store.ts';
import type { NewDelivery } from '../log/requests.ts';

const CHUNK_RUNS = 200;
const CHUNK_ENTRIES = 1000;

/**
 * Delete, resume from now and abandoning write a cut-off and reply. This gives the next chunk of what the cut-off ended, as
 * deliveries for the log. It is empty once all is logged.
 */
export async function nextWriteOffs(store: Store, endpoint: Endpoint): Promise<NewDelivery[]> {
  const segments: QueueSegment[] = [];
  let entries = 0;
  for (const segment of await store.queue.segments(endpoint, { after: 0, limit: CHUNK_RUNS })) {
    if (entries >= CHUNK_ENTRIES || !endingAt(endpoint, segment.head)) break;
    entries += segment.count;
    segments.push(segment);
  }
  if (segments.length === 0) return [];

  const seqs = segments.flatMap((segment) => segment.entries.map(({ seq }) => seq));
  const heads = keyBy(await store.events.headsWithSeqs(endpoint.account, seqs), ({ seq }) => seq);
  const alerts = endpoint.kind === 'endpoint' ? [] : (await store.alerts.all(endpoint.account)).map(labelOf);
  const now = clock.date();

  return segments.flatMap((segment) => {
    const all = entriesOf(segment);
    const groups = endpoint.format === 'batch' ? [all] : all.map((entry) => [entry]);
    return groups.map((queued) => {
      const last = queued.at(-1) as Queued;
      const { position } = last;
      const contents = {
        id: deliveryIdOf(last),
        position,
        events: queued.flatMap(({ seq }) => heads.get(seq) ?? []),
        alert: alerts.find(({ id }) => id === segment.alert),
      };
      const ending = ended(endingAt(endpoint, position) ?? 'endpoint_deleted', now);
      return { endpoint, queued, delivery: { ...newDelivery(endpoint, contents, now), ...ending } };
    });
  });
}
