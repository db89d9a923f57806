import { LRUCache } from 'lru-cache';
import { clock } from '../../model/clock.ts';
import { type Delivery, GRACE_MS, retriesInline } from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import { orLate } from '../../model/or-late.ts';
import type { DeliveryRef, OverdueDelivery } from '../../store/open-deliveries.ts';
import type { DeliveryLogWriter } from '../log/writer.ts';
import type { Scheduler } from '../scheduler.ts';
import type { Background } from '../support/background.ts';
import { FairLimiter, type Release } from '../support/fair-limiter.ts';
import type { RecentReads } from '../support/recent-reads.ts';
import { DELETED_ACCOUNTS, type ServerLoad } from '../support/server-load.ts';
import type { Attempts, Claimed, DeliveryId } from './attempts.ts';
import type { Poster } from './poster.ts';
import { OVER_SHARE_MS, type Progress } from './progress.ts';

/** A local activity holds one of the worker's workflow-task slots, so most of those stay free. */
const LOCAL_ACTIVITIES = 64;
/** One that hangs costs Temporal a new task this often, so it counts once for each that its timeout allows. */
const TASK_RENEWED_SECONDS = 8;
const SHORT_WAIT_MS = 500;
/** An attempt that cannot wait for the sweep is made without its workflow when that is this late. */
const LATE_MS = 1500;
/** Past this many in an account's line, more are dropped. Their marks stand, and the sweep comes back to them. */
const MOST_WAITING = 1000;
/** An attempt that takes longer is waiting for its receiver, and costs MongoDB nothing meanwhile. */
const RETRY_TURN_MS = 500;

interface Dependencies {
  scheduler: Scheduler;
  attempts: Attempts;
  poster: Poster;
  writer: DeliveryLogWriter;
  recent: { endpoints: RecentReads<Endpoint> };
  background: Background;
  loads: { mongo: ServerLoad; temporal: ServerLoad };
}

/** An attempt that its workflow is about to ask for. One that will be a local activity here has a slot. */
interface Expected {
  claimed?: Claimed | undefined;
  release?: Release;
  /** Makes the attempt if the workflow does not ask in time. */
  timer?: NodeJS.Timeout;
}

/** 0.2.0 did not store `hasWorkflow`, and the workflows of its held deliveries sleep until they are woken. */
const mayHaveWorkflow = ({ hasWorkflow, nextAttemptAt }: OverdueDelivery) => hasWorkflow || !nextAttemptAt;

/** Gives deliveries their workflows, within each account's share, and steps in where a workflow is late. */
export class DeliveryWorkflows {
  /** For the starts that come before a first attempt. */
  readonly startSlots: FairLimiter;
  /** For all later calls, so that a flood of those delays no new event. */
  readonly #callSlots: FairLimiter;
  /** For the retries that are made inline. */
  readonly #retrySlots: FairLimiter;
  /** For workflows' short timers, each of which is more work for Temporal than a call. */
  readonly #timerSlots: FairLimiter;
  readonly #localSlots = new FairLimiter(LOCAL_ACTIVITIES);
  readonly #expected = new Map<string, Expected>();
  readonly #lateEndpoints = new LRUCache<string, true>({ max: 10_000, ttl: GRACE_MS });
  /** Whether Temporal handed the last new workflow straight back to this process. */
  #startsRunHere = true;

  constructor(private readonly parts: Dependencies) {
    const { mongo, temporal } = parts.loads;
    // A drain asks for one slot at a time, so one in line may stand for a whole backlog.
    this.startSlots = new FairLimiter(32, temporal.throttle({ fewestSlots: 2, restFactor: 15, floodsAt: 1 }));
    this.#callSlots = new FairLimiter(12, temporal.throttle({ fewestSlots: 1, restFactor: 40 }));
    this.#retrySlots = new FairLimiter(512, mongo.throttle({ fewestSlots: 16, restFactor: 10 }));
    this.#timerSlots = new FairLimiter(1024, temporal.throttle({ fewestSlots: 2, restFactor: 40, floodsAt: 0 }));
  }

  /** Whether so many of the account's deliveries are in line that more would most likely be dropped. */
  isCrowded(account: string): boolean {
    return [this.#callSlots, this.#retrySlots].some((slots) => slots.waitingCount(account) > MOST_WAITING / 2);
  }

  /** The sweep has had to do the work of one of the endpoint's workflows. */
  noteLate(endpointId: string): void {
    this.#lateEndpoints.set(endpointId, true);
  }

  /** Whether that has just happened. Its other workflows are then likely to be stuck too. */
  wasLateFor(endpointId: string): boolean {
    return this.#lateEndpoints.has(endpointId);
  }

  /** What a delivery's workflow calls for each attempt. */
  async attemptForWorkflow(id: DeliveryId): Promise<Progress> {
    const progress = await this.#attempt(id);
    if (progress.waitMs === null || progress.waitMs >= GRACE_MS) return progress;
    if (!this.#timerSlots.tryPass(id.account)) return { ...progress, waitMs: OVER_SHARE_MS };
    // A busy Temporal can lose the task that follows a timer, and takes 10 s to notice.
    if (progress.status === 'retrying') this.#stepInAfter(id, progress.waitMs + LATE_MS);
    return progress;
  }

  /**
   * Starts the workflow of a new delivery, once `store` has stored it. If the first attempt will most likely run here,
   * it is stored already claimed, and its events stay in memory.
   */
  async start(prepared: Omit<Claimed, 'claimedAt'>, store: () => Promise<Delivery | undefined>): Promise<void> {
    const { scheduler, attempts, poster, writer, loads } = this.parts;
    const { endpoint, delivery } = prepared;
    const id = delivery._id;
    const slots = Math.max(1, Math.floor(endpoint.timeout_seconds / TASK_RENEWED_SECONDS));
    const release = poster.isSlow(endpoint) ? undefined : this.#localSlots.tryAcquire(endpoint.account, slots);
    const claimed = release && this.#startsRunHere ? { ...prepared, claimedAt: performance.now() } : undefined;
    Object.assign(delivery, { hasWorkflow: true }, claimed && attempts.claimFor(endpoint));
    if (release) this.#expected.set(id, { claimed, release });

    let isStored = false;
    let runsHere: boolean | undefined;
    try {
      isStored = (await store()) !== undefined;
      if (!isStored) return;
      const start = { localActivity: release !== undefined, timeoutSeconds: endpoint.timeout_seconds };
      runsHere = (await loads.temporal.timed(scheduler.startDelivery(delivery, start))).runsHere;
      this.#startsRunHere = runsHere;
    } finally {
      const expected = runsHere ? this.#expected.get(id) : this.#takeExpected(id);
      if (expected && runsHere) this.#stepInAfter(delivery, GRACE_MS);
      else if (expected) {
        expected.release?.();
        // Another worker may get the workflow, and would have to wait out the claim.
        // If the start failed, there may be no workflow to wait for.
        const change = { claim: null, checkAt: clock.date(runsHere === undefined ? 0 : GRACE_MS) };
        if (isStored && claimed) await writer.update({ delivery, change });
      }
      // Temporal may hand this one to the worker that is stuck as well, and the endpoint would wait for the sweep twice.
      if (isStored && this.wasLateFor(endpoint._id)) this.#stepInAfter(delivery, LATE_MS);
    }
  }

  /** Follows up an attempt that no workflow made: with a quick first retry, and then with a workflow if need be. */
  follow(endpoint: Endpoint, delivery: DeliveryRef, attempt: Promise<Progress | undefined>): void {
    const { scheduler, background, loads } = this.parts;
    const followUp = async () => {
      let progress = await attempt;
      if (!progress) return;
      const nextAttemptAt = progress.nextAttemptAt === null ? null : new Date(progress.nextAttemptAt);
      if (!progress.done && retriesInline(endpoint, { tries: progress.tries, nextAttemptAt })) {
        // A timer may fire a little early, and the attempt would then not be due.
        const waitMs = Number(nextAttemptAt) - clock.now() + 2;
        if (await background.pause(Math.max(0, waitMs))) progress = await this.#retryInline(delivery);
      }
      if (!progress || progress.done) return;
      const localActivity = progress.waitMs === null || progress.waitMs > SHORT_WAIT_MS;
      const start = { localActivity, timeoutSeconds: endpoint.timeout_seconds };
      await this.#inTurn(this.#callSlots, delivery, async () => {
        // Its turn may have been long in coming.
        if (!(await this.#isGone(endpoint._id))) await loads.temporal.timed(scheduler.startDelivery(delivery, start));
      });
    };
    background.run('following up an attempt', followUp());
  }

  /**
   * Sees to a delivery whose mark is overdue. Its workflow may be stuck behind a dead worker or a lost task, so an
   * attempt that is long due is made right here.
   */
  async seeTo(delivery: OverdueDelivery): Promise<void> {
    const { attempts, poster, scheduler, recent, background, loads } = this.parts;
    if (!poster.slots.hasRoom(delivery.account)) return;
    const { claim, nextAttemptAt, hasWorkflow } = delivery;
    const isLate = claim ? claim.until <= clock.date() : Number(nextAttemptAt ?? Number.NaN) <= clock.now() - GRACE_MS;
    const endpoint = isLate && !hasWorkflow ? await recent.endpoints.get(delivery.endpoint) : undefined;
    if (endpoint?.workflow_per === 'failure') return this.follow(endpoint, delivery, this.#retryInline(delivery));

    await this.#inTurn(this.#callSlots, delivery, async () => {
      // A wake would start a workflow, only for it to find that its account was deleted while this was in line.
      if (!mayHaveWorkflow(delivery) && (await this.#isGone(delivery.endpoint))) return;
      await loads.temporal.timed(scheduler.wakeDelivery(delivery));
      if (!isLate || background.stopping.aborted) return;
      this.noteLate(delivery.endpoint);
      background.run('making a late attempt', attempts.attempt(delivery));
    });
  }

  /** The ids of those of their endpoints that went with a deleted account. */
  async goneEndpointsOf(deliveries: DeliveryId[]): Promise<Set<string>> {
    const ids = [...new Set(deliveries.map(({ endpoint }) => endpoint))];
    const areGone = await Promise.all(ids.map((id) => this.#isGone(id)));
    return new Set(ids.filter((_, index) => areGone[index]));
  }

  /** Wakes the workflow that a deleted account's delivery may have, so that it ends. None is dropped from this line. */
  async end(delivery: OverdueDelivery): Promise<void> {
    const { scheduler, loads } = this.parts;
    if (!mayHaveWorkflow(delivery)) return;
    const wake = () => loads.temporal.timed(scheduler.wakeDelivery(delivery));
    await this.#callSlots.runOnce(DELETED_ACCOUNTS, delivery._id, wake);
  }

  /** Whether the endpoint has been erased, or is about to be with its account. */
  async #isGone(endpointId: string): Promise<boolean> {
    const endpoint = await this.parts.recent.endpoints.get(endpointId);
    return !endpoint || endpoint.accountDeleted === true;
  }

  /** Undefined if it was left to the sweep. */
  async #retryInline(delivery: DeliveryRef): Promise<Progress | undefined> {
    let attempt: Promise<Progress> | undefined;
    await this.#inTurn(this.#retrySlots, delivery, async () => {
      if (this.parts.background.stopping.aborted) return;
      attempt = this.parts.attempts.attempt(delivery);
      await orLate(attempt, RETRY_TURN_MS);
    });
    return attempt;
  }

  async #inTurn(slots: FairLimiter, { _id, account }: DeliveryRef, job: () => Promise<unknown>): Promise<void> {
    if (slots.waitingCount(account) < MOST_WAITING) await slots.runOnce(account, _id, job);
  }

  /** Makes the attempt here, unless its workflow asks this process for it in time. */
  #stepInAfter(id: DeliveryId, ms: number): void {
    const { background } = this.parts;
    const expected = this.#expected.get(id._id) ?? {};
    const stepIn = () => {
      // A worker that is stopping leaves it to the others, unless they would have to wait out its claim.
      if (expected.claimed || !background.stopping.aborted) background.run('making a late attempt', this.#attempt(id));
    };
    expected.timer ??= setTimeout(stepIn, ms).unref();
    this.#expected.set(id._id, expected);
  }

  /** The attempt of a delivery that has a workflow, with whatever was kept for it. */
  async #attempt(id: DeliveryId): Promise<Progress> {
    const { claimed, release } = this.#takeExpected(id._id) ?? {};
    return this.parts.attempts.attempt(id, { byWorkflow: true, claimed }).finally(release);
  }

  #takeExpected(id: string): Expected | undefined {
    const expected = this.#expected.get(id);
    this.#expected.delete(id);
    clearTimeout(expected?.timer);
    return expected;
  }
}
