import { setTimeout as sleep } from 'node:timers/promises';
import { clock } from '../../model/clock.ts';
import { type Delivery, finished } from '../../model/delivery.ts';
import { type Endpoint, isChanging } from '../../model/endpoint.ts';
import { hintAbout } from '../../model/hint.ts';
import { sumOf } from '../../model/lists.ts';
import { attemptOf, type Outcome } from '../../model/outcome.ts';
import { mergeTallies, tallyOf } from '../../model/tally.ts';
import type { DeliveryUpdate } from '../../store/open-deliveries.ts';
import type { Store } from '../../store/store.ts';
import type { Tx, Write } from '../../store/transaction.ts';
import type { Hints } from '../hints.ts';
import type { Background } from '../support/background.ts';
import { Batcher } from '../support/batcher.ts';
import { commitTogether } from '../support/commit-together.ts';
import type { FairLimiter } from '../support/fair-limiter.ts';
import type { RecentReads } from '../support/recent-reads.ts';
import type { ServerLoad } from '../support/server-load.ts';
import { LogPlan } from './plan.ts';
import { type Conclusion, LeaseLost, type LogRequest, type Transfer, type Transferred } from './requests.ts';
import { readSnapshot } from './snapshot.ts';

/** How long a success on the fast path may wait to be logged with others. */
const TICK_MS = 500;
const MOST_ROWS = 512;
/** A failure, or an attempt that hangs, costs as much as this many more successes. */
const TROUBLE_ROWS = 6;
const MOST_REST_MS = 2000;
/** A transaction of up to this many rows shows how long a quiet account has to wait. */
const SMALL_ROWS = 40;
const WAIT_FOR_CHANGE_MS = 100;

interface Dependencies {
  store: Store;
  settings: { sendsMail: boolean };
  background: Background;
  hints: Hints;
  recent: { endpoints: RecentReads<Endpoint> };
  notices: { relaySoon(): void };
  loads: { mongo: ServerLoad };
  batchSlots: FairLimiter;
}

type Answer = Transferred | Delivery | null | 'lease lost' | 'endpoint is changing';

const accountOf = (request: LogRequest) => request.endpoint.account;

const deliveriesIn = (request: LogRequest) =>
  request.kind === 'transfer' ? request.deliveries.length + (request.parking?.length ?? 0) / 4 : 1;

function troublesIn(request: LogRequest): number {
  if (request.kind === 'transfer')
    return request.deliveries.filter(({ attempted, outcome }) => attempted && (!outcome || outcome.error)).length;
  return typeof request.result !== 'string' && request.result.error ? 1 : 0;
}

const weightOf = (request: LogRequest) => 1 + deliveriesIn(request) + TROUBLE_ROWS * troublesIn(request);

/**
 * An account whose receivers fail by the thousand would keep its endpoints' rows locked without a break, and every other
 * write to them would spin in MongoDB. So it rests between transactions, for up to twice as long as each took.
 */
function restAfter(requests: LogRequest[], tookMs: number): number {
  const troubles = sumOf(requests, troublesIn);
  return troubles && Math.min(MOST_REST_MS, (2 * tookMs * troubles) / sumOf(requests, deliveriesIn));
}

/** All of this process's writes to the delivery log. Those of different endpoints and accounts share transactions. */
export class DeliveryLogWriter {
  #tick: Promise<void> | undefined;

  readonly #transactions: Batcher<LogRequest, Answer>;
  readonly #updates: Batcher<{ account: string; writes: Write[] }, boolean>;

  constructor(private readonly parts: Dependencies) {
    const slots = parts.batchSlots;
    this.#transactions = new Batcher({
      run: (requests) => this.#commit(requests),
      accountOf,
      weightOf,
      maxWeight: MOST_ROWS,
      restAfter,
      slots,
    });
    this.#updates = new Batcher({
      async run(items) {
        const held = await parts.store.writeEach(items.flatMap(({ writes }) => writes));
        return items.map(({ writes }) => held.splice(0, writes.length)[0] === true);
      },
      accountOf: ({ account }) => account,
      maxWeight: 100,
      slots,
    });
  }

  /** The next of the moments at which all drains write what can wait, so that it goes together. */
  nextTick(): Promise<void> {
    this.#tick ??= sleep(TICK_MS - (clock.now() % TICK_MS)).then(() => {
      this.#tick = undefined;
    });
    return this.#tick;
  }

  async transfer(transfer: Omit<Transfer, 'kind' | 'isRepeat'>): Promise<Transferred> {
    let tries = 0;
    const answer = await this.#request(() => ({ ...transfer, kind: 'transfer', isRepeat: tries++ > 0 }));
    if (answer === 'lease lost') throw new LeaseLost();
    return answer as Transferred;
  }

  /** Gives the delivery as it then stands, or null if it is gone. */
  conclude(conclusion: Omit<Conclusion, 'kind'>): Promise<Delivery | null> {
    return this.#request(() => ({ ...conclusion, kind: 'conclusion' })) as Promise<Delivery | null>;
  }

  /** Stores the outcome of a claimed delivery's attempt, and all that follows from it. */
  async record(endpoint: Endpoint, delivery: Delivery, outcome: Outcome): Promise<Delivery | null> {
    if (outcome.isCancelled) return this.conclude({ endpoint, delivery, result: 'cancelled' });
    const freesBlockedKey = endpoint.ordered === 'key' && delivery.tries > 0;
    if (outcome.error || endpoint.failingSince || endpoint.pausedReason || freesBlockedKey || delivery.erased)
      return this.conclude({ endpoint, delivery, result: outcome });

    // The usual success changes nothing but its delivery, and so needs no transaction.
    const { store, background, hints } = this.parts;
    const attempt = attemptOf(outcome, delivery.tries + 1);
    const change = { ...finished('sent', clock.date()), tries: attempt.number, claim: null };
    const counting = store.newTallies.adding(store.newTallies.newId(), [
      tallyOf(endpoint.account, endpoint._id, attempt),
    ]);
    if (!(await background.retryWrite(() => this.update({ delivery, change, attempt }, counting))))
      return this.conclude({ endpoint, delivery, result: outcome, isCounted: true });
    hints.send([{ ...hintAbout('attempt', endpoint), sent: delivery._id }]);
    return { ...delivery, ...change, attempts: [attempt] };
  }

  /** Tells whether the delivery was still as it had been read. If not, it is left alone. */
  update(update: DeliveryUpdate, ...others: Write[]): Promise<boolean> {
    const writes = [this.parts.store.openDeliveries.updating(update), ...others];
    return this.#updates.add({ account: update.delivery.account, writes });
  }

  async #request(make: () => LogRequest): Promise<Answer> {
    for (;;) {
      const answer = await this.parts.background.retryWrite(() => this.#transactions.add(make()));
      if (answer !== 'endpoint is changing') return answer;
      await sleep(WAIT_FOR_CHANGE_MS);
    }
  }

  async #commit(requests: LogRequest[]): Promise<Promise<Answer>[]> {
    const write = (some: LogRequest[], tx: Tx) => this.#write(some, tx);
    const committing = commitTogether(this.parts.store, requests, { accountOf, write, retriesConflicts: true });
    const isSmall = sumOf(requests, weightOf) <= SMALL_ROWS;
    const results = await (isSmall ? this.parts.loads.mongo.timed(committing) : committing);
    const announced = new Set<LogPlan>();
    return results.map(async (result) => {
      const { plan, answer } = await result;
      if (!announced.has(plan)) this.#announce(plan);
      announced.add(plan);
      return answer;
    });
  }

  async #write(requests: LogRequest[], tx: Tx) {
    const { leases, queue, deliveries, openDeliveries, notices, mailItems, newTallies, writeAll } = this.parts.store;
    const snapshot = await readSnapshot(this.parts.store, requests, tx);
    const plan = new LogPlan(snapshot);
    const answers = requests.map((request): Answer => {
      if (isChanging(snapshot.endpoints.get(request.endpoint._id))) return 'endpoint is changing';
      return request.kind === 'transfer' ? plan.transfer(request) : plan.conclude(request);
    });

    const tallies = mergeTallies(plan.tallies);
    const writes = [
      // First, so that a conflict ends the transaction before its other work.
      ...leases.updating(plan.endpointUpdates),
      ...plan.deliveryUpdates.map(openDeliveries.updating),
      ...plan.resumed.flatMap((endpoint) => deliveries.resuming(endpoint, clock.date())),
      ...queue.trimming(plan.entriesLeft),
      ...plan.parked.map((segment) => queue.table.insertion(segment)),
      ...plan.insertions.map((delivery) => deliveries.table.insertion(delivery)),
      ...plan.notices.map((notice) => notices.table.insertion(notice)),
      ...(this.parts.settings.sendsMail ? plan.mailItems.map(mailItems.adding) : []),
      ...(tallies.length > 0 ? [newTallies.table.insertion({ _id: newTallies.newId(), tallies })] : []),
    ];
    await writeAll(writes, tx);
    return answers.map((answer) => ({ plan, answer }));
  }

  #announce(plan: LogPlan): void {
    const { recent, hints, notices } = this.parts;
    for (const [segment, entries] of plan.entriesLeft) segment.entries = entries;
    for (const [id, { revised }] of plan.endpointUpdates) if (revised) recent.endpoints.forget(id);
    hints.send(plan.hints);
    if (plan.notices.length > 0) notices.relaySoon();
  }
}
