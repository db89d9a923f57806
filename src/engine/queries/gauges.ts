import type { Logger } from 'pino';
import { Gauge, Registry } from 'prom-client';
import { clock } from '../../model/clock.ts';
import { orLate } from '../../model/or-late.ts';
import type { Store } from '../../store/store.ts';
import type { Meter } from '../meter.ts';
import { allBacklogs } from './all-backlogs.ts';
import { findTroubled } from './troubled.ts';

/** A delivery's `checkAt` lies ahead of its due time by up to an attempt's longest claim. */
const MARK_HORIZON_MS = 90_000;
const PING_PATIENCE_MS = 4000;

async function readGauges(store: Store) {
  const now = clock.now();
  const [backlogs, earliestDue, troubled] = await Promise.all([
    allBacklogs({ store }),
    store.deliveries.acrossAccounts.earliestDue(new Date(now + MARK_HORIZON_MS)),
    findTroubled({ store }, 'all'),
  ]);
  const ageOf = (...times: (Date | undefined)[]) =>
    (now - Math.min(now, ...times.map((time) => Number(time ?? now)))) / 1000;

  return [
    ['postrider_backlog_events', 'Events that wait for an endpoint, counted once for each.', backlogs.events],
    [
      'postrider_oldest_overdue_seconds',
      'The age of the oldest work that could be sent now.',
      ageOf(earliestDue, backlogs.oldestSendable?.since),
    ],
    [
      'postrider_oldest_backlog_seconds',
      'The age of the oldest event that waits, for whatever reason.',
      ageOf(backlogs.oldest?.since),
    ],
    ['postrider_paused_endpoints', 'Endpoints that are paused.', backlogs.pausedEndpoints],
    [
      'postrider_failing_endpoints',
      'Enabled endpoints that are failing.',
      troubled.filter(({ isFailing }) => isFailing).length,
    ],
    ['postrider_endpoints_needing_attention', 'Endpoints whose condition needs attention.', troubled.length],
  ] as const;
}

/** A MongoDB that is frozen or cut off would otherwise hold the scrape until Prometheus gives it up. */
async function readGaugesIfUp(store: Store) {
  if (!(await orLate(store.ping(), PING_PATIENCE_MS))) throw new Error('MongoDB did not answer in time.');
  return readGauges(store);
}

/** This process's counters, and gauges of the whole installation. While MongoDB is away, the counters alone. */
export async function metricsText({ store, meter, log }: { store: Store; meter: Meter; log: Logger }): Promise<string> {
  const registry = new Registry();
  const gauges = await readGaugesIfUp(store).catch((err) => log.warn({ err }, 'the gauges could not be read'));
  const up = ['postrider_storage_up', 'Whether MongoDB answered this scrape.', gauges ? 1 : 0] as const;
  for (const [name, help, value] of [up, ...(gauges ?? [])])
    new Gauge({ name, help, registers: [registry] }).set(value);
  return Registry.merge([meter.registry, registry]).metrics();
}
