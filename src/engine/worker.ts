import type { Logger } from 'pino';
import type { Endpoint } from '../model/endpoint.ts';
import type { Store } from '../store/store.ts';
import { Attempts } from './attempt/attempts.ts';
import { DeliveryWorkflows } from './attempt/delivery-workflows.ts';
import { Poster } from './attempt/poster.ts';
import type { DisablingDependencies } from './control/disable-as-asked.ts';
import { Drains } from './drain/drains.ts';
import type { Freshness } from './freshness.ts';
import { HEARTBEAT_MS, Heartbeat } from './heartbeat.ts';
import type { Hints } from './hints.ts';
import { DeliveryLogWriter } from './log/writer.ts';
import { gatherMail } from './mail/gather.ts';
import type { Meter } from './meter.ts';
import type { NoticeRelay } from './notices.ts';
import { probeDue } from './outage/prober.ts';
import type { Scheduler } from './scheduler.ts';
import { sharedReads } from './shared-reads.ts';
import type { SendingDependencies } from './sign-and-post.ts';
import type { Background } from './support/background.ts';
import { FairLimiter } from './support/fair-limiter.ts';
import type { RecentReads } from './support/recent-reads.ts';
import { ActiveAccounts, ServerLoad } from './support/server-load.ts';
import { TemporalWatch } from './temporal-watch.ts';
import type { Tracing } from './tracing.ts';
import { foldTallies } from './upkeep/fold-tallies.ts';
import { Sweep } from './upkeep/sweep.ts';

const SWEEP_EVERY_MS = 2000;
const PROBE_EVERY_MS = 500;
const MAIL_EVERY_MS = 2000;
const RELAY_EVERY_MS = 5000;
const FOLD_EVERY_MS = 5 * 60_000;

type Dependencies = SendingDependencies &
  DisablingDependencies & {
    settings: { brand: string; sendsMail: boolean };
    store: Store;
    scheduler: Scheduler;
    pingTemporal(): Promise<unknown>;
    recent: { endpoints: RecentReads<Endpoint> };
    freshness: Freshness;
    hints: Hints;
    notices: NoticeRelay;
    meter: Meter;
    background: Background;
    log: Logger;
    tracing: Tracing | undefined;
  };

export type Worker = Awaited<ReturnType<typeof startWorker>>;

/** Builds the parts that send, which an API process does without, and sets them going. */
export async function startWorker(given: Dependencies, sweepEveryMs = SWEEP_EVERY_MS) {
  const { store, scheduler, recent, freshness, hints, notices, background, settings, log } = given;
  const heartbeat = new Heartbeat(store);
  const accounts = new ActiveAccounts();
  const loads = { mongo: new ServerLoad(accounts), temporal: new ServerLoad(accounts) };
  const batchSlots = new FairLimiter(1024, loads.mongo.throttle({ fewestSlots: 1, restFactor: 6, floodsAt: 0 }));
  const reads = sharedReads(store, batchSlots);
  const temporal = new TemporalWatch({ ping: given.pingTemporal, background });
  const poster = new Poster(given);
  const writer = new DeliveryLogWriter({ store, settings, background, hints, recent, notices, loads, batchSlots });
  const attempts = new Attempts({ reads, recent, writer, poster, heartbeat });
  const workflows = new DeliveryWorkflows({ scheduler, attempts, poster, writer, recent, background, loads });
  const drains = new Drains({
    ...{ store, reads, recent, writer, hints, poster, attempts, workflows },
    ...{ scheduler, heartbeat, freshness, background, log, loads, temporal },
  });
  const sweep = new Sweep({ store, drains, workflows, heartbeat, background, temporal });

  await heartbeat.beat();
  // Not a background task, since attempts that are finishing need it after the process has begun to stop.
  const beat = () => heartbeat.beat().catch((error) => background.warn('the heartbeat', error));
  const heartbeats = setInterval(beat, HEARTBEAT_MS).unref();
  hints.listen({
    hear(hint) {
      accounts.note(hint.account);
      if (hint.about === 'change') background.run('sweeping', sweep.overdueDeliveries());
      return drains.hear(hint);
    },
    catchUp: () => background.run('sweeping all queues', sweep.allQueues()),
  });
  temporal.start(() => Promise.all([sweep.allQueues(), sweep.overdueDeliveries()]));
  background.every(HEARTBEAT_MS, 'renewing leases', () => drains.renewLeases());
  background.every(sweepEveryMs, 'sweeping', () => sweep.run());
  background.every(PROBE_EVERY_MS, 'probing', () => probeDue({ store, attempts, drains, background }));
  if (settings.sendsMail) background.every(MAIL_EVERY_MS, 'gathering mail', () => gatherMail(given));
  background.every(RELAY_EVERY_MS, 'relaying notices', () => notices.relay());
  background.every(FOLD_EVERY_MS, 'folding tallies', () => foldTallies({ store, background }));

  return {
    drains,
    workflows,
    poster,
    writer,
    heartbeat,
    /** Drains and attempts end by themselves once the process is stopping, each within its endpoint's timeout. */
    isSending: () => drains.size + attempts.size > 0,
    async close(): Promise<void> {
      clearInterval(heartbeats);
      await store.workers.remove(heartbeat.workerId);
    },
  };
}
