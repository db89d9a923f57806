import { setTimeout as sleep } from 'node:timers/promises';
import { GRACE_MS } from '../../model/delivery.ts';
import { type Endpoint, hasCutOff, isSending } from '../../model/endpoint.ts';
import type { Hint } from '../../model/hint.ts';
import { orLate } from '../../model/or-late.ts';
import type { Queued } from '../../model/queue.ts';
import { askedWaitMs, MANY_RETRYING, roomFor } from '../../model/room.ts';
import type { Leaving, Taker } from '../../store/leases.ts';
import type { Store } from '../../store/store.ts';
import type { Hints } from '../hints.ts';
import { LeaseLost } from '../log/requests.ts';
import type { DeliveryLogWriter } from '../log/writer.ts';
import type { SharedReads } from '../shared-reads.ts';
import type { Release } from '../support/fair-limiter.ts';
import type { RecentReads } from '../support/recent-reads.ts';
import { continueMove } from './continue-move.ts';
import type { MemoryShare } from './entries.ts';
import { type FirstAttemptDependencies, FirstAttempts } from './first-attempts.ts';
import { OpenDeliveries, TRIAL_EVERY_MS } from './open-deliveries.ts';
import { QueueReader, slotsFor } from './queue-reader.ts';
import { blockerOf, reportLineOf, statusKey } from './status.ts';
import { UnloggedDeliveries } from './unlogged-deliveries.ts';
import { nextWriteOffs } from './write-off.ts';

/** A drain that has had a second hint stays this long for a third. */
const LINGER_MS = 2000;
/** How long a drain waits for an attempt to end, or for a slot, before it leaves. */
const PATIENCE_MS = 5000;
/** What each report that is in line adds to the time before a lost one is made again. */
const REPORT_MS = 2000;
/** With this many of an account's drains waiting to start a workflow, waking another would only cost Temporal work. */
const MOST_WAITING_TO_START = 3;
/** Between two chunks of a write-off, sending has at least this long, and this many times what the last chunk took. */
const WRITE_OFF_EVERY_MS = 1000;
const SENDING_TO_WRITE_OFF = 3;

export interface DrainDependencies extends FirstAttemptDependencies {
  store: Store;
  reads: SharedReads;
  recent: { endpoints: RecentReads<Endpoint> };
  writer: DeliveryLogWriter;
  hints: Hints;
  share: MemoryShare;
  reportSlots: { waitingCount(account: string): number };
}

export interface DrainRules {
  by: Taker;
  /** It leaves after this long, done or not. */
  mostMs: number;
  /** Whether it may stay for events that have yet to come. */
  lingers: boolean;
  /** Called when the endpoint's workflow has yet to hear of a change. */
  onUnreported?(endpoint: Endpoint): void;
}

/**
 * Why a drain left. `idle`: nothing can be sent now. `unfinished`: it was stopped, or its time was up. `over share`: its
 * account has no slot free. `for workflow`: the next delivery is the endpoint's workflow's to start.
 */
export type DrainEnd = 'idle' | 'unfinished' | 'over share' | 'for workflow';

type Step = 'started' | 'empty' | 'blocked' | 'over share' | 'for workflow';

/** Sends one endpoint's queue under a lease that the caller has taken: load, send what can go, log, let go. */
export class Drain {
  /** A hint has come that it has not acted on. */
  hasNews = false;
  readonly #leaveAt: number;
  readonly #unlogged: UnloggedDeliveries;
  readonly #open: OpenDeliveries;
  readonly #firstAttempts: FirstAttempts;
  #reader: QueueReader;
  #isStopped = false;
  #isBusy = false;
  #hasParked = false;
  /** So many deliveries have failed that the next first attempt must wait a while. */
  #waitsForTrial = false;
  #healthMayHaveChanged = false;
  #wake: (() => void) | undefined;
  #wasWoken = false;
  /** When to write off the next chunk; undefined when nothing is left to write off. */
  #writeOffAt: number | undefined = 0;

  constructor(
    private readonly parts: DrainDependencies,
    public endpoint: Endpoint,
    private readonly rules: DrainRules,
  ) {
    this.#leaveAt = performance.now() + rules.mostMs;
    this.#unlogged = new UnloggedDeliveries(parts.writer, () => this.endpoint);
    this.#open = new OpenDeliveries(parts.reads, () => this.endpoint);
    this.#firstAttempts = new FirstAttempts(parts, this.#unlogged, this.#open, () => this.#wakeUp());
    this.#reader = new QueueReader(parts, endpoint, this.#open);
  }

  get blockedBy(): string | null {
    return blockerOf(this.endpoint, this.#open.retrying);
  }

  get isUnreported(): boolean {
    return this.endpoint.reportedStatus !== statusKey(this.endpoint, this.blockedBy);
  }

  /** In the default mode, deliveries are for the endpoint's workflow to start, unless Temporal has just been late. */
  get #mayStart(): boolean {
    const { endpoint, rules, parts } = this;
    return endpoint.workflow_per === 'failure' || rules.by !== 'worker' || parts.workflows.wasLateFor(endpoint._id);
  }

  async run(): Promise<DrainEnd> {
    try {
      for (;;) {
        const end = await this.#work();
        await this.#firstAttempts.settle();
        if (this.endpoint.ordered === true) await this.#open.refresh();
        if (end === 'idle' && (this.#wasWoken || this.#firstAttempts.wasOvertaken)) continue;
        const leaving = { ...this.#leavingFor(end), ...(await this.#parkedOnLeaving()) };
        if ((await this.#unlogged.release(leaving)).released) return end;
        // It was marked meanwhile.
        this.parts.recent.endpoints.forget(this.endpoint._id);
      }
    } catch (error) {
      await this.#firstAttempts.settle();
      // What was sent is logged all the same. If that fails too, the lease runs out.
      await this.#unlogged.release({ checkInMs: GRACE_MS }).catch(() => {});
      throw error;
    }
  }

  stop(): void {
    this.#isStopped = true;
    this.#wakeUp();
  }

  hear({ about, sent }: Hint): void {
    if (sent) this.#open.remove(sent);
    else if (about !== 'queue') this.#open.isOutdated = true;
    this.#healthMayHaveChanged ||= about === 'attempt' && !sent;
    if (about !== 'attempt') this.#reader.entries.expectMore();
    this.#isBusy ||= about === 'queue';
    this.hasNews = true;
    this.#wakeUp();
  }

  #leavingFor(end: DrainEnd): Leaving {
    const byWorkflow = this.rules.by === 'workflow';
    if (end === 'for workflow' || (end === 'unfinished' && byWorkflow && !this.#isStopped)) return { reserve: true };
    if (end === 'unfinished') return { checkInMs: 0 };
    if (end === 'over share') return { checkInMs: PATIENCE_MS };
    // The mark stays until the workflow has heard, so that a lost wake is made again.
    const restMs = isSending(this.endpoint) ? this.#restMs : undefined;
    if (this.isUnreported && !byWorkflow) {
      const reportMs = GRACE_MS + REPORT_MS * this.parts.reportSlots.waitingCount(reportLineOf(this.endpoint));
      return { checkInMs: Math.min(reportMs, restMs ?? reportMs), isResting: reportMs > GRACE_MS };
    }
    return restMs === undefined ? {} : { checkInMs: restMs, isResting: true };
  }

  /** When an idle endpoint may be able to move again although nothing else has happened to it. */
  get #restMs(): number | undefined {
    const askedMs = askedWaitMs(this.endpoint);
    if (askedMs > 0) return askedMs;
    if (this.#waitsForTrial) return TRIAL_EVERY_MS;
    // The end of a failed delivery marks the endpoint. That of a first attempt only sends a hint.
    return this.#reader.byKey?.hasUnblocked ? GRACE_MS : undefined;
  }

  async #parkedOnLeaving(): Promise<Leaving> {
    const { byKey } = this.#reader;
    const hadParked = typeof this.endpoint.parkedThrough === 'number';
    if (!byKey || this.#firstAttempts.wasOvertaken || !(hadParked || this.#hasParked)) return {};
    await this.#unlogged.flush();
    return { parkedThrough: byKey.parkedThrough };
  }

  async #work(): Promise<DrainEnd> {
    for (;;) {
      this.hasNews = false;
      this.#wasWoken = false;
      await this.#look();
      if (this.#isStopped) return 'unfinished';
      if (this.rules.by === 'probe' && !isSending(this.endpoint)) return this.#holdNext();
      const step = await this.#startNext();
      if (step === 'for workflow' || step === 'over share') return step;
      const didMore = (await this.#tidy(step)) || (step === 'empty' && (await this.#park()));
      const goesOn = didMore || step === 'started' || (await this.#wait(step));
      if (!goesOn) return 'idle';
      if (performance.now() >= this.#leaveAt) return 'unfinished';
    }
  }

  /** Catches up with the endpoint, and starts over if what was read ahead may no longer hold. */
  async #look(): Promise<void> {
    this.#firstAttempts.check();
    const { endpoints } = this.parts.recent;
    const { _id, term, revision, wakes } = this.endpoint;
    // Only a success that knows of the failure before it ends "failing". Where order is kept, that is the very next one.
    const mustRead = this.#healthMayHaveChanged && this.endpoint.ordered === true;
    this.#healthMayHaveChanged = false;
    const latest = (!mustRead && endpoints.peek(_id)) || (await endpoints.read(_id));
    if (!latest || latest.term > term) throw new LeaseLost();
    // A read that was sent before the lease was taken may come back after it.
    if (latest.term === term && latest.wakes >= wakes && latest.revision >= revision) this.endpoint = latest;
    if (this.endpoint.wakes !== wakes) this.#open.isOutdated = true;
    if (latest.askedToLeave === term) this.#isStopped = true;

    if (this.endpoint.revision !== revision) this.rules.onUnreported?.(this.endpoint);
    if (this.endpoint.revision === revision && !this.#firstAttempts.wasOvertaken) return;
    await this.#firstAttempts.settle();
    await this.#unlogged.flush();
    this.#firstAttempts.wasOvertaken = false;
    this.#open.isOutdated = true;
    this.#reader = new QueueReader(this.parts, this.endpoint, this.#open);
    this.#writeOffAt = 0;
  }

  async #startNext(): Promise<Step> {
    const { endpoint } = this;
    const open = this.#open;
    const { poster, workflows, share } = this.parts;
    const { entries, byKey } = this.#reader;
    this.#waitsForTrial = false;
    if (!open.isKnown) {
      const reads = isSending(endpoint) && !byKey;
      // An endpoint that is failing has many open deliveries if it is unordered, and most likely a long queue if not.
      if (reads && endpoint.failingSince && !endpoint.ordered && (await entries.peek()).length === 0) return 'empty';
      await Promise.all([open.refresh(), reads && !endpoint.failingSince && entries.peek()]);
    }
    if (!(await this.#hasRoom())) return 'blocked';
    let queued = await entries.peek();
    if (queued.length === 0 && byKey) queued = await open.refresh().then(() => entries.peek());
    if (queued.length === 0) return 'empty';
    const needsWorkflow = endpoint.workflow_per === 'delivery';
    if (!this.#mayStart)
      return workflows.startSlots.waitingCount(endpoint.account) < MOST_WAITING_TO_START
        ? 'for workflow'
        : 'over share';

    // This bounds what a crash can repeat.
    while (this.#unlogged.count > 0 && this.#unlogged.count + open.mayBeInFlight >= share.unlogged)
      await this.#unlogged.flush();
    if (!needsWorkflow && endpoint.format !== 'batch' && (await poster.pace(endpoint)) === 'crowded')
      return sleep(1000, 'started');

    const patienceMs = Math.min(PATIENCE_MS, this.rules.mostMs);
    let release = await poster.acquire(endpoint, slotsFor(queued), patienceMs);
    if (release && needsWorkflow) {
      // The workflow's attempt takes a slot of its own. Waiting for one here only keeps workflows from piling up.
      release();
      release = await workflows.startSlots.acquireWithin(endpoint.account, 1, patienceMs);
    }
    return release ? this.#start(queued, release) : 'over share';
  }

  async #start(queued: Queued[], release: Release): Promise<Step> {
    const prepared = await this.#reader.take(queued).catch((error) => {
      release();
      throw error;
    });
    // The reader's copy of the endpoint has the same settings, but not its latest health.
    await this.#firstAttempts.start({ ...prepared, endpoint: this.endpoint }, release);
    return 'started';
  }

  /** Reads more of the open deliveries only where that could change the answer. */
  async #hasRoom(): Promise<boolean> {
    const { endpoint } = this;
    const open = this.#open;
    if (roomFor(endpoint, open) > 0) return true;
    if (roomFor(endpoint, { first: open.unstored, later: 0 }) === 0) return false;
    await open.refresh();
    if (open.later >= MANY_RETRYING && !open.isWorthTrying) {
      await this.#unlogged.flush();
      await open.readLatest();
      this.#waitsForTrial = !open.isWorthTrying && (await this.#reader.entries.peek()).length > 0;
    }
    return roomFor(endpoint, open) > 0;
  }

  /** Tells whether there was anything to park. */
  async #park(): Promise<boolean> {
    const queued = this.#reader.byKey?.takeForParking() ?? [];
    if (queued.length === 0) return false;
    this.#hasParked = true;
    if (!(await this.#unlogged.park(queued))) this.#firstAttempts.wasOvertaken = true;
    return true;
  }

  /** With order per key, the keys that are held may be at fault themselves, so a new one is tried beside them. */
  async #holdNext(): Promise<DrainEnd> {
    const open = this.#open;
    await open.refresh();
    if (open.first > 0 || open.later >= (this.endpoint.ordered === 'key' ? MANY_RETRYING : 1)) return 'idle';
    while (open.first === 0 && !this.#firstAttempts.wasOvertaken && performance.now() < this.#leaveAt) {
      const queued = await this.#reader.entries.peek();
      if (queued.length > 0) await this.#firstAttempts.hold(await this.#reader.take(queued));
      else if (!(await this.#park())) break;
    }
    return 'idle';
  }

  /** Does a piece of what a big change left to the drain, and tells whether there was any. */
  async #tidy(step: Step): Promise<boolean> {
    const { endpoint } = this;
    if (endpoint.move) return continueMove(this.parts, endpoint, endpoint.move);
    if (this.#writeOffAt === undefined || !hasCutOff(endpoint)) return false;
    // New events need not wait until a large skipped backlog is all in the log, so the two alternate.
    const sendingLeftMs = this.#writeOffAt - performance.now();
    if (sendingLeftMs > 0 && step === 'started') return false;
    // An ordered endpoint is blocked during each of its attempts, and is sending all the same.
    if (sendingLeftMs > 0 && step === 'blocked' && this.#open.first > 0)
      return this.#sleep(sendingLeftMs).then(() => true);
    // An attempt that is under way may be for an entry before the cut-off.
    if (this.#writeOffAt === 0) await this.#firstAttempts.settle();
    const startedAt = performance.now();
    const writeOffs = await nextWriteOffs(this.parts.store, endpoint);
    if (writeOffs.length > 0) await this.#unlogged.store(writeOffs);
    const sendingMs = Math.max(WRITE_OFF_EVERY_MS, SENDING_TO_WRITE_OFF * (performance.now() - startedAt));
    this.#writeOffAt = writeOffs.length > 0 ? performance.now() + sendingMs : undefined;
    return writeOffs.length > 0;
  }

  /** Waits for as long as staying is worth it, and tells whether anything happened. No drain stays for a retry. */
  async #wait(step: 'empty' | 'blocked'): Promise<boolean> {
    const { endpoint } = this;
    const open = this.#open;
    if (open.unstored > 0) return (await this.#sleep(PATIENCE_MS)) || true;
    if (this.#wasWoken) return true;
    if (roomFor(endpoint, { first: 0, later: open.later, isWorthTrying: open.isWorthTrying }) === 0) return false;
    const mayStart = this.#mayStart;
    const { entries, byKey } = this.#reader;
    const awaitsAttempt =
      mayStart && ((step === 'blocked' && (await entries.peek()).length > 0) || byKey?.hasUnblocked);
    if (awaitsAttempt) return this.#sleep(PATIENCE_MS);
    if (!this.rules.lingers || !mayStart) return false;

    if (this.#isBusy && (await this.#sleep(LINGER_MS))) return true;
    // Letting go then shares a write with the logging of other endpoints.
    if (this.#isBusy || this.#unlogged.count > 0) await this.#sleep(PATIENCE_MS, this.parts.writer.nextTick());
    return this.#wasWoken;
  }

  /** Tells whether it was woken, or its time is up. */
  async #sleep(ms: number, until?: Promise<void>): Promise<boolean> {
    const timeLeftMs = this.#leaveAt - performance.now();
    if (!this.#wasWoken) {
      const woken = new Promise<void>((resolve) => {
        this.#wake = resolve;
        until?.then(resolve);
      });
      await orLate(woken, Math.min(ms, timeLeftMs));
    }
    return this.#wasWoken || timeLeftMs <= ms;
  }

  #wakeUp(): void {
    this.#wasWoken = true;
    this.#wake?.();
  }
}
