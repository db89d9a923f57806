import { addAbortListener } from 'node:events';
import type { Logger } from 'pino';
import { type Endpoint, type EndpointRef, isSending } from '../../model/endpoint.ts';
import { type Hint, hintAbout } from '../../model/hint.ts';
import { byId } from '../../model/lists.ts';
import { orLate } from '../../model/or-late.ts';
import { LEASE_MS, type Taker } from '../../store/leases.ts';
import type { Freshness } from '../freshness.ts';
import type { Heartbeat } from '../heartbeat.ts';
import { LeaseLost } from '../log/requests.ts';
import type { Scheduler } from '../scheduler.ts';
import type { Background } from '../support/background.ts';
import { Batcher } from '../support/batcher.ts';
import { FairLimiter } from '../support/fair-limiter.ts';
import type { ServerLoad } from '../support/server-load.ts';
import { Drain, type DrainDependencies, type DrainEnd, type DrainRules } from './drain.ts';
import type { MemoryShare } from './entries.ts';
import { blockerOf, type DrainReport, reportLineOf, statusKey } from './status.ts';

const MIB = 1024 * 1024;
const DRAINS = 4096;
const WAKES = 16;
/** For a drain that holds a slot which others are waiting for: a workflow task's, or a wake's. */
const SHORT_MS = 1000;
/** A wake that takes longer is waiting for a worker that is stuck, and must not keep the account's other endpoints waiting. */
const WAKE_TURN_MS = 2500;
const RESCUE_MS = 10_000;
const LONG_MS = 10 * 60_000;
/** The heartbeat keeps a lease that is not renewed. It only takes room in the sweep's page, so many may wait. */
const RENEWALS = 50;
const MOST_UNRENEWED = 1000;

interface Dependencies extends Omit<DrainDependencies, 'share' | 'reportSlots'> {
  scheduler: Scheduler;
  heartbeat: Heartbeat;
  freshness: Freshness;
  background: Background;
  log: Logger;
  temporal: { isAway: boolean };
  loads: { temporal: ServerLoad };
}

export interface WorkflowDrain {
  endpoint: Pick<EndpointRef, '_id' | 'account'>;
  /** Whether the workflow last heard that the endpoint is paused or disabled. */
  wasStopped: boolean;
  /** A local activity runs inside the workflow's task, where signals wait for it. */
  isLocalActivity: boolean;
  cancelled: AbortSignal;
}

/** Starts this worker's drains: on a hint, for an endpoint's workflow, or where the sweep finds one overdue. */
export class Drains {
  readonly #running = new Map<string, { drain: Drain; renewedAt: number }>();
  readonly #drainSlots = new FairLimiter(DRAINS);
  readonly #wakeSlots: FairLimiter;
  /** For wakes that only bring a workflow's status up to date, so that no event waits behind those. */
  readonly #reportSlots: FairLimiter;
  readonly #takes = {
    worker: this.#taking('worker'),
    workflow: this.#taking('workflow'),
    sweep: this.#taking('sweep'),
    probe: this.#taking('probe'),
  };
  readonly #drainParts: DrainDependencies;

  constructor(private readonly parts: Dependencies) {
    this.#wakeSlots = new FairLimiter(WAKES, parts.loads.temporal.throttle({ fewestSlots: 2, restFactor: 20 }));
    this.#reportSlots = new FairLimiter(WAKES, parts.loads.temporal.throttle({ fewestSlots: 1, restFactor: 40 }));
    this.#drainParts = { ...parts, share: shareAmong(this.#running), reportSlots: this.#reportSlots };
    addAbortListener(parts.background.stopping, () => {
      for (const { drain } of this.#running.values()) drain.stop();
    });
  }

  get size(): number {
    return this.#running.size;
  }

  isDraining(id: string): boolean {
    return this.#running.has(id);
  }

  hear(hint: Hint): 'taken' | 'open' {
    const { background, recent } = this.parts;
    const { _id, account } = hint;
    if (hint.about === 'change') recent.endpoints.forget(_id);
    if (background.stopping.aborted) return 'open';
    const running = this.#running.get(_id);
    running?.drain.hear(hint);
    if (running) return 'taken';

    const isFastPath = hint.workflow_per === 'failure';
    if (!isFastPath && hint.about !== 'change' && this.parts.temporal.isAway) return 'open';
    const drainAndWake = async () => {
      const onUnreported = (endpoint: Endpoint) => this.#wakeLater(endpoint);
      const rules = isFastPath
        ? { mostMs: LONG_MS, lingers: true, onUnreported }
        : { mostMs: SHORT_MS, lingers: false };
      const toWake = await this.#drainOutsideWorkflow(hint, { by: 'worker', ...rules });
      // Every worker hears each hint, and all but one of them find nothing to do.
      if (!toWake) return 'unused';
      // In the default mode the look that comes before a wake is in the wake's slot, so no lease waits for Temporal.
      return isFastPath ? this.#wakeLater(toWake) : this.#wakeNow(toWake);
    };
    background.run('draining', (isFastPath ? this.#drainSlots : this.#wakeSlots).runOnce(account, _id, drainAndWake));
    return 'open';
  }

  /** Drains an endpoint whose holder has died, or whose workflow did not come for it. */
  async rescue(endpoint: EndpointRef): Promise<void> {
    this.parts.workflows.noteLate(endpoint._id);
    const toWake = await this.#drainOutsideWorkflow(endpoint, { by: 'sweep', mostMs: RESCUE_MS, lingers: false });
    if (toWake) this.#wakeLater(toWake);
  }

  /** Gives a paused endpoint a held delivery to probe with, if it needs one and has anything queued. */
  async holdNext(endpoint: EndpointRef): Promise<void> {
    await this.#drain(endpoint, { by: 'probe', mostMs: RESCUE_MS, lingers: false });
  }

  /** What an endpoint's workflow calls. On the fast path, and while another drain has the lease, it only reports. */
  async drainForWorkflow({
    endpoint: ref,
    wasStopped,
    isLocalActivity,
    cancelled,
  }: WorkflowDrain): Promise<DrainReport> {
    const { store, reads, recent, hints } = this.parts;
    const known = wasStopped ? await recent.endpoints.read(ref._id) : undefined;
    // After a resume the workflow hears first, so that its status is true during the long drain that may follow.
    if (known && isSending(known)) return reportOn(known, null, 'more');

    const rules = { by: 'workflow', mostMs: isLocalActivity ? SHORT_MS : LONG_MS, lingers: !isLocalActivity } as const;
    const drained = await this.#drain(ref, rules, cancelled);
    const endpoint = drained?.drain.endpoint ?? (await recent.endpoints.read(ref._id));
    if (!endpoint) return { next: 'end', pausedReason: null, enabled: false, blockedBy: null };
    const blockedBy = drained ? drained.drain.blockedBy : blockerOf(endpoint, await reads.openDeliveries(endpoint));
    const status = statusKey(endpoint, blockedBy);
    if (endpoint.reportedStatus !== status) await store.leases.noteReported(endpoint._id, status);
    if (!drained && !endpoint.held) hints.send([hintAbout('queue', endpoint)]);
    return reportOn(endpoint, blockedBy, drained?.end === 'unfinished' ? 'more' : 'idle');
  }

  /** Keeps the leases of long drains from looking overdue. */
  async renewLeases(): Promise<void> {
    const now = performance.now();
    const due = [...this.#running].filter(([, { renewedAt }]) => now - renewedAt > LEASE_MS / 2);
    due.sort(([, one], [, other]) => one.renewedAt - other.renewedAt);
    const old = due.slice(0, Math.max(RENEWALS, due.length - MOST_UNRENEWED));
    for (const [, running] of old) running.renewedAt = now;
    const ids = old.map(([id]) => id);
    if (ids.length > 0) await this.parts.store.leases.renew(ids, this.parts.heartbeat.workerId);
  }

  /** Gives the endpoint if its workflow is to be woken. */
  async #drainOutsideWorkflow(ref: WorkflowDrain['endpoint'], rules: DrainRules): Promise<Endpoint | undefined> {
    const drained = await this.#drain(ref, rules);
    if (!drained) return undefined;
    const { drain, end } = drained;
    return end === 'for workflow' || drain.isUnreported ? drain.endpoint : undefined;
  }

  /** Undefined if the lease could not be had, or was lost. */
  async #drain(ref: WorkflowDrain['endpoint'], rules: DrainRules, cancelled?: AbortSignal) {
    const { background, hints, freshness, log } = this.parts;
    const id = ref._id;
    if (background.stopping.aborted || this.#running.has(id)) return undefined;
    const endpoint = await this.#takes[rules.by].add(ref);
    if (!endpoint) return undefined;

    const drain = new Drain(this.#drainParts, endpoint, rules);
    this.#running.set(id, { drain, renewedAt: performance.now() });
    const listener = cancelled && addAbortListener(cancelled, () => drain.stop());
    if (background.stopping.aborted) drain.stop();
    if (!endpoint.reportedStatus?.startsWith(statusKey(endpoint, null))) rules.onUnreported?.(endpoint);
    let end: DrainEnd | undefined;
    try {
      // The last holder may only be slow, and send until its knowledge of the endpoint runs out.
      if (rules.by === 'sweep') await freshness.settle();
      end = await drain.run();
      return { drain, end };
    } catch (error) {
      if (!(error instanceof LeaseLost)) throw error;
      log.warn(
        { endpoint_id: id },
        'a drain lost its lease; unless its account was deleted, what it had not logged is sent again',
      );
      return undefined;
    } finally {
      listener?.[Symbol.dispose]();
      if (this.#running.get(id)?.drain === drain) this.#running.delete(id);
      const workflowGoesOn = rules.by === 'workflow' && !cancelled?.aborted && !background.stopping.aborted;
      const isLeftOver = end === 'idle' ? drain.hasNews : end === 'unfinished' && !workflowGoesOn;
      if (isLeftOver) hints.send([hintAbout('queue', drain.endpoint)]);
    }
  }

  async #wakeNow(endpoint: Endpoint): Promise<void> {
    const { background, scheduler, loads } = this.parts;
    const wake = loads.temporal
      .timed(scheduler.wakeEndpoint(endpoint), (how) => how === 'signal')
      .catch((error) => background.warn('waking a workflow', error));
    await orLate(wake, WAKE_TURN_MS);
  }

  #wakeLater(endpoint: Endpoint): void {
    const { background, scheduler, loads } = this.parts;
    const wake = () => loads.temporal.timed(scheduler.wakeEndpoint(endpoint));
    background.run('waking a workflow', this.#reportSlots.runOnce(reportLineOf(endpoint), endpoint._id, wake));
  }

  #taking(taker: Taker) {
    return new Batcher<WorkflowDrain['endpoint'], Endpoint | undefined>({
      accountOf: ({ account }) => account,
      maxWeight: 512,
      run: async (wanted) => {
        const { store, recent, heartbeat } = this.parts;
        const remember = recent.endpoints.startRead();
        const taken = await store.leases.take([...new Set(wanted.map(({ _id }) => _id))], taker, heartbeat.workerId);
        const takenById = byId(taken);
        return wanted.map(({ _id }) => {
          const endpoint = takenById.get(_id);
          // Only the first who asked for it gets it.
          if (takenById.delete(_id)) remember(_id, endpoint);
          return endpoint;
        });
      },
    });
  }
}

const reportOn = (endpoint: Endpoint, blockedBy: string | null, next: 'more' | 'idle'): DrainReport => ({
  next: endpoint.deletedAt ? 'end' : next,
  pausedReason: endpoint.pausedReason,
  enabled: endpoint.enabled,
  blockedBy,
});

const shareAmong = (drains: { size: number }): MemoryShare => ({
  get eventBytes() {
    return Math.min(2 * MIB, (32 * MIB) / drains.size);
  },
  get segments() {
    return Math.min(64, Math.ceil(2048 / drains.size));
  },
  get unlogged() {
    return Math.min(256, Math.ceil(16_384 / drains.size));
  },
});
