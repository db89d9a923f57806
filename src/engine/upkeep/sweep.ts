import { clock } from '../../model/clock.ts';
import { GRACE_MS } from '../../model/delivery.ts';
import { hintAbout } from '../../model/hint.ts';
import { groupBy, sumOf } from '../../model/lists.ts';
import { needsTakeover, type OverdueEndpoint } from '../../store/leases.ts';
import type { OverdueDelivery } from '../../store/open-deliveries.ts';
import type { Store } from '../../store/store.ts';
import type { DeliveryWorkflows } from '../attempt/delivery-workflows.ts';
import type { Drains } from '../drain/drains.ts';
import type { Heartbeat } from '../heartbeat.ts';
import type { Background } from '../support/background.ts';
import { oneAtATime } from '../support/batcher.ts';
import { needsDrain, waitingQueues } from './waiting-queues.ts';

const ENDPOINT_PAGE = 2000;
const DELIVERY_PAGE = 100;
const QUEUE_PAGE = 200;
const DELIVERY_AGAIN_MS = 20_000;
/** Moving thousands of marks is much work, and of no use while their account's line is full. */
const CROWDED_AGAIN_MS = 60_000;
/** Nothing clears the marks of a deleted account. Its rows are erased before then. */
const DELETED_AGAIN_MS = 3_600_000;
const MANY_ENDPOINTS = 100;
/** The hint for anything newer is most likely still on its way. */
const QUEUED_FOR_MS = 2000;

const idsOf = (rows: { _id: string }[]) => rows.map(({ _id }) => _id);

interface Dependencies {
  store: Store;
  drains: Drains;
  workflows: DeliveryWorkflows;
  heartbeat: Heartbeat;
  background: Background;
  temporal: { isAway: boolean };
}

/** Finds the work that no hint has led to. Every worker sweeps, and history and idle endpoints cost it nothing. */
export class Sweep {
  /** The last endpoint whose queue was looked at. */
  #queueCursor = '';

  constructor(private readonly parts: Dependencies) {}

  /** One pass: what dead workers left, what is marked, and the next page of the queues. */
  async run(): Promise<void> {
    const liveWorkers = await this.#buryDeadWorkers();
    await this.#overdueEndpoints(liveWorkers);
    await this.overdueDeliveries();
    // A queue that is marked is seen to when its mark comes due.
    this.#queueCursor =
      (await this.#queuePage(this.#queueCursor, { queuedBy: clock.date(-QUEUED_FOR_MS), onlyUnmarked: true })) ?? '';
  }

  /** For when many hints may have been lost. It waits for no mark, as a dead worker may have just moved those on. */
  readonly allQueues = oneAtATime(async () => {
    for (let after: string | undefined = ''; after !== undefined && !this.parts.background.stopping.aborted; )
      after = await this.#queuePage(after);
  });

  readonly overdueDeliveries = oneAtATime(async () => {
    const { store, workflows, heartbeat, background, temporal } = this.parts;
    for (let hasMore = true; hasMore && !background.stopping.aborted; ) {
      const deliveries = await store.openDeliveries.overdue(DELIVERY_PAGE, { onlyInline: temporal.isAway });
      if (deliveries.length === 0) return;
      const gone = await workflows.goneEndpointsOf(deliveries);
      // Postponed first, so that other workers leave them, and those that must wait do not hide the ones behind.
      const againMsOf = ({ account, endpoint }: OverdueDelivery) => {
        if (gone.has(endpoint)) return DELETED_AGAIN_MS;
        return workflows.isCrowded(account) ? CROWDED_AGAIN_MS : DELIVERY_AGAIN_MS;
      };
      const counts: (number | undefined)[] = [];
      for (const [ms, some] of groupBy(deliveries, againMsOf))
        counts.push(await store.openDeliveries.postpone(idsOf(some), clock.date(ms), heartbeat.workerId));
      // Two workers on the same pages keep MongoDB spinning on each other's writes, so the one that got less stops.
      hasMore = sumOf(counts, (count) => count ?? 0) > DELIVERY_PAGE / 2 && deliveries.length === DELIVERY_PAGE;
      if (counts.every((count) => count === 0)) return;
      for (const delivery of deliveries) {
        const waking = gone.has(delivery.endpoint) ? workflows.end(delivery) : workflows.seeTo(delivery);
        background.run('waking a delivery', waking);
      }
    }
  });

  /** Frees the claims of workers whose heartbeat has stopped. Gives the other workers that are alive. */
  async #buryDeadWorkers(): Promise<string[]> {
    const { store, heartbeat, background } = this.parts;
    const now = clock.date();
    const others = (await store.workers.all()).filter(({ _id }) => _id !== heartbeat.workerId);
    for (const dead of others.filter(({ aliveUntil }) => aliveUntil <= now)) {
      await store.openDeliveries.takeBackFrom(dead._id);
      await store.workers.removeDead(dead);
      background.run('sweeping all queues', this.allQueues());
    }
    return others.filter(({ aliveUntil }) => aliveUntil > now).map(({ _id }) => _id);
  }

  async #overdueEndpoints(liveWorkers: string[]): Promise<void> {
    const { store, drains, background, temporal } = this.parts;
    const marked = await store.leases.acrossAccounts.overdue(liveWorkers, ENDPOINT_PAGE, {
      onlyFastPath: temporal.isAway,
    });
    const overdue = marked.filter(({ _id }) => !drains.isDraining(_id));
    for (const endpoint of overdue.filter(needsTakeover))
      background.run('taking over an endpoint', drains.rescue(endpoint));
    await this.#drain(overdue.filter((endpoint) => !needsTakeover(endpoint)));
  }

  /** Gives the id to go on from, if there are more. */
  async #queuePage(after: string, only?: { queuedBy: Date; onlyUnmarked: boolean }): Promise<string | undefined> {
    const { queues, last } = await waitingQueues(this.parts.store, after, QUEUE_PAGE, only);
    const endpoints = queues.filter(needsDrain).map(({ endpoint }) => endpoint);
    await this.#drain(
      endpoints.filter(({ workflow_per }) => workflow_per === 'failure' || !this.parts.temporal.isAway),
    );
    return last;
  }

  async #drain(endpoints: OverdueEndpoint[]): Promise<void> {
    const { store, drains } = this.parts;
    const byAccount = groupBy(endpoints, ({ account }) => account);
    const againMsOf = ({ account }: OverdueEndpoint) =>
      Number(byAccount.get(account)?.length) >= MANY_ENDPOINTS ? CROWDED_AGAIN_MS : GRACE_MS;
    for (const [ms, some] of groupBy(endpoints, againMsOf)) await store.leases.acrossAccounts.postpone(idsOf(some), ms);
    for (const endpoint of endpoints) drains.hear(hintAbout('queue', endpoint));
  }
}
