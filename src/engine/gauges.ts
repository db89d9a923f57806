import { Gauge, Registry } from 'prom-client';
import type { Store } from '../store/store.ts';
import type { Engine } from './engine.ts';

/** Marks lie ahead of due times by up to an attempt's longest claim. */
const MARK_HORIZON_MS = 90_000;
const MOST_WORKING_ENDPOINTS = 2000;

async function readGauges({ endpoints, leases, queue, deliveries }: Store) {
  const now = new Date();
  const [paused, failing, working, queued, earliestDue, [oldestFresh]] = await Promise.all([
    endpoints.acrossAccounts.pausedIds(),
    endpoints.acrossAccounts.failingIds(),
    leases.acrossAccounts.workingIds(MOST_WORKING_ENDPOINTS),
    queue.acrossAccounts.count(),
    deliveries.acrossAccounts.earliestDue(new Date(now.getTime() + MARK_HORIZON_MS)),
    queue.acrossAccounts.freshBefore(now, 1),
  ]);
  const [open, queuedAt] = await Promise.all([
    deliveries.acrossAccounts.countOpenEvents([...new Set([...paused, ...failing, ...working])]),
    queue.acrossAccounts.firstQueuedAt(working),
  ]);
  const oldest = Math.min(...[now, earliestDue, oldestFresh?.queuedAt, ...queuedAt].map((time) => Number(time ?? now)));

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
export async function metricsText({ store, meter, log }: Engine): Promise<string> {
  const registry = new Registry();
  const gauges = await readGauges(store).catch((err) => log.warn({ err }, 'the gauges could not be read'));
  const up = ['postrider_storage_up', 'Whether MongoDB answered this scrape.', gauges ? 1 : 0] as const;
  for (const [name, help, value] of [up, ...(gauges ?? [])])
    new Gauge({ name, help, registers: [registry] }).set(value);
  return Registry.merge([meter.registry, registry]).metrics();
}
