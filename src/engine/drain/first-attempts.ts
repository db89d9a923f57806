import { HELD, isOpen } from '../../model/delivery.ts';
import { orLate } from '../../model/or-late.ts';
import type { Outcome } from '../../model/outcome.ts';
import type { Attempts } from '../attempt/attempts.ts';
import type { DeliveryWorkflows } from '../attempt/delivery-workflows.ts';
import type { Poster } from '../attempt/poster.ts';
import { progressOf } from '../attempt/progress.ts';
import type { NewDelivery } from '../log/requests.ts';
import type { Release } from '../support/fair-limiter.ts';
import type { OpenDeliveries } from './open-deliveries.ts';
import type { PreparedDelivery } from './queue-reader.ts';
import type { UnloggedDeliveries } from './unlogged-deliveries.ts';

/** An inline attempt that takes longer is stored as pending, so that the log shows it and the drain can leave. */
const INLINE_PATIENCE_MS = 500;

export interface FirstAttemptDependencies {
  poster: Poster;
  attempts: Attempts;
  workflows: DeliveryWorkflows;
}

/** Gets each new delivery of one drain to its first attempt, and into the log. They run side by side. */
export class FirstAttempts {
  /** One was left in the queue because the endpoint had changed, so the queue must be read again. */
  wasOvertaken = false;
  #failure: unknown;
  readonly #running = new Set<Promise<void>>();

  constructor(
    private readonly parts: FirstAttemptDependencies,
    private readonly unlogged: UnloggedDeliveries,
    private readonly open: OpenDeliveries,
    private readonly onProgress: () => void,
  ) {}

  /** Resolves once the delivery has its place in the order. `release` frees the slot that the caller got for it. */
  async start(prepared: PreparedDelivery, release: Release): Promise<void> {
    const { endpoint, delivery, events } = prepared;
    // One that could not be logged has left room in the order, which this one must not take.
    if (this.#failure) return release();
    if (!isOpen(delivery)) return this.#run(prepared, this.#store(prepared).finally(release));
    if (endpoint.workflow_per === 'delivery')
      return this.#run(prepared, this.parts.workflows.start(prepared, () => this.#store(prepared)).finally(release));
    // A repeated batch must hold the same events, so a batch is always stored before it is sent.
    if (endpoint.format === 'batch') return this.#run(prepared, this.#storeThenSend(prepared).finally(release));

    const message = { deliveryId: delivery._id, attempt: 1, events };
    let started: { outcome: Promise<Outcome> } | undefined;
    try {
      started = await this.parts.poster.start(endpoint, message, (current) => current.term <= endpoint.term);
    } finally {
      if (!started) release();
    }
    if (started) this.#run(prepared, this.#logWhenOver(prepared, started.outcome.finally(release)));
    else this.wasOvertaken = true;
  }

  /** Stores a delivery as held, for a probe to make its first attempt. */
  async hold(prepared: PreparedDelivery): Promise<void> {
    if (isOpen(prepared.delivery)) Object.assign(prepared.delivery, HELD);
    await this.#store(prepared);
  }

  /** Throws what made any of them fail. */
  check(): void {
    if (this.#failure) throw this.#failure;
  }

  /** Waits until each is stored, or handed to the log. */
  async settle(): Promise<void> {
    await Promise.all(this.#running);
  }

  #run({ delivery }: NewDelivery, work: Promise<unknown>): void {
    this.open.begin(delivery);
    const running: Promise<void> = work
      .catch((error) => {
        this.#failure ??= error;
      })
      .then(() => {
        this.open.end(delivery._id);
        this.#running.delete(running);
        this.onProgress();
      });
    this.#running.add(running);
  }

  async #store(made: NewDelivery) {
    const [stored] = await this.unlogged.store([made]);
    if (stored) this.open.add(stored);
    else this.wasOvertaken = true;
    return stored;
  }

  async #storeThenSend(prepared: PreparedDelivery): Promise<void> {
    const { attempts, workflows } = this.parts;
    const { endpoint, delivery } = prepared;
    const claimed = { ...prepared, claimedAt: performance.now() };
    Object.assign(delivery, attempts.claimFor(endpoint));
    if (await this.#store(prepared)) workflows.follow(endpoint, delivery, attempts.attempt(delivery, { claimed }));
  }

  /** A prompt success is logged soon, with others. Anything else is logged at once. */
  async #logWhenOver({ endpoint, delivery, queued }: PreparedDelivery, coming: Promise<Outcome>): Promise<void> {
    const { attempts, workflows } = this.parts;
    const outcome = await orLate(coming, INLINE_PATIENCE_MS);
    const attempted = { endpoint, delivery, queued, attempted: true, outcome };
    if (outcome && !outcome.error) return this.unlogged.add(attempted);

    if (!outcome) Object.assign(delivery, attempts.claimFor(endpoint));
    const stored = await this.#store(attempted);
    if (!stored) return;
    const attempt = outcome ? Promise.resolve(progressOf(stored)) : attempts.finish(endpoint, stored, coming);
    workflows.follow(endpoint, stored, attempt);
  }
}
