import type { Logger } from 'pino';
import { Gauge, Registry } from 'prom-client';
import { roomFor } from '../model/endpoint.ts';
import type { Store } from '../store/store.ts';
import type { Meter } from './meter.ts';
import { waitingQueues } from './upkeep/waiting-queues.ts';

/** Marks lie ahead of due times by up to an attempt's longest claim. */
const MARK_HORIZON_MS = 90_000;
const QUEUE_PAGE = 1000;

/** When the oldest event was queued that waits for nothing but its sender, and which endpoints have a queue. */
async function readQueues(store: Store) {
  const ids: string[] = [];
  let oldest = Number.POSITIVE_INFINITY;
  for (let after: string | undefined = ''; after !== undefined; ) {
    const { queues, last } = await waitingQueues(store, after, QUEUE_PAGE);
    for (const { endpoint, firstSegment, open } of queues) {
      ids.push(endpoint._id);
      const isWaiting = firstSegment.head > endpoint.skipThrough && roomFor(endpoint, { ...open, first: 0 }) > 0;
      if (isWaiting) oldest = Math.min(oldest, firstSegment.queuedAt.getTime());
    }
    after = last;
  }
  return { ids, oldest };
}

async function readGauges(store: Store) {
  const { endpoints, queue, deliveries } = store;
  const now = new Date();
  const [paused, failing, queues, queued, earliestDue] = await Promise.all([
    endpoints.acrossAccounts.pausedIds(),
    endpoints.acrossAccounts.failingIds(),
    readQueues(store),
    queue.acrossAccounts.count(),
    deliveries.acrossAccounts.earliestDue(new Date(now.getTime() + MARK_HORIZON_MS)),
  ]);
  const open = await deliveries.acrossAccounts.countOpenEvents([...new Set([...paused, ...failing, ...queues.ids])]);
  const oldest = Math.min(now.getTime(), Number(earliestDue ?? now), queues.oldest);

  return [
    ['postrider_backlog_events', 'Events that wait for an endpoint, counted once for each.', queued + open],
    [
      'postrider_oldest_overdue_seconds',
      'The age of the oldest work that could be sent now.',
      (now.getTime() - oldest) / 1000,
    ],
    ['postrider_paused_endpoints', 'Endpoints that are paused.', paused.length],
    [
      'postrider_failing_endpoints',
      'Enabled endpoints that are failing.',
      await endpoints.acrossAccounts.countFailing(),
    ],
  ] as const;
}

/** This process's counters, and gauges of the whole installation. While MongoDB is away, the counters alone. */
export async function metricsText({ store, meter, log }: { store: Store; meter: Meter; log: Logger }): Promise<string> {
  const registry = new Registry();
  const gauges = await readGauges(store).catch((err) => log.warn({ err }, 'the gauges could not be read'));
  const up = ['postrider_storage_up', 'Whether MongoDB answered this scrape.', gauges ? 1 : 0] as const;
  for (const [name, help, value] of [up, ...(gauges ?? [])])
    new Gauge({ name, help, registers: [registry] }).set(value);
  return Registry.merge([meter.registry, registry]).metrics();
}
