import { labelOf } from '../../model/alert.ts';
import { ended, endingAt, newDelivery } from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import { deliveryIdAt } from '../../model/ids.ts';
import type { Queued, Run } from '../../model/run.ts';
import type { Store } from '../../store/store.ts';
import type { NewDelivery } from '../log/requests.ts';

const CHUNK_RUNS = 200;
const CHUNK_ENTRIES = 1000;

/**
 * Delete and resume from now write a cut-off and reply. This gives the next chunk of what the cut-off ended, as
 * deliveries for the log. It is empty once all is logged.
 */
export async function nextWriteOffs(store: Store, endpoint: Endpoint): Promise<NewDelivery[]> {
  const runs: Run[] = [];
  let entries = 0;
  for (const run of await store.queue.runs(endpoint, { after: 0, limit: CHUNK_RUNS })) {
    if (entries >= CHUNK_ENTRIES || !endingAt(endpoint, run.head)) break;
    entries += run.count;
    runs.push(run);
  }
  if (runs.length === 0) return [];

  const seqs = runs.flatMap((run) => run.entries.map(({ seq }) => seq));
  const heads = new Map((await store.events.headsWithSeqs(endpoint.account, seqs)).map((head) => [head.seq, head]));
  const alerts = endpoint.kind === 'endpoint' ? [] : (await store.alerts.all(endpoint.account)).map(labelOf);
  const now = new Date();

  return runs.flatMap((run) => {
    const all = run.entries.map((entry): Queued => ({ ...entry, run }));
    const groups = endpoint.format === 'batch' ? [all] : all.map((entry) => [entry]);
    return groups.map((queued) => {
      const { position } = queued.at(-1) as Queued;
      const contents = {
        id: deliveryIdAt(position, run._id),
        position,
        events: queued.flatMap(({ seq }) => heads.get(seq) ?? []),
        alert: alerts.find(({ id }) => id === run.alert),
      };
      const ending = ended(endingAt(endpoint, position) ?? 'endpoint_deleted', now);
      return { endpoint, queued, delivery: { ...newDelivery(endpoint, contents, now), ...ending } };
    });
  });
}
