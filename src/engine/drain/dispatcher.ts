import { isOpen } from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import { orLate } from '../../model/or-late.ts';
import type { Outcome } from '../../model/outcome.ts';
import { attemptDelivery, newClaim } from '../attempt/attempt.ts';
import type { Progress } from '../attempt/progress.ts';
import { recordOutcome, sentAs } from '../attempt/record.ts';
import { pace, sendUnlessChanged } from '../attempt/send.ts';
import type { Engine } from '../engine.ts';
import type { Bell } from '../support/bell.ts';
import type { Ledger } from './ledger.ts';
import type { Occupancy } from './occupancy.ts';
import type { Cut } from './reader.ts';

/** A direct attempt that takes longer is stored as pending, so that the log shows it and the drain can leave. */
const DIRECT_PATIENCE_MS = 500;

/** More would wait so long for their workflows to start that the sweep would take them for lost. */
const MOST_STORED_TOGETHER = 4;

/** An attempt that this process is about to make is claimed in the write that stores its delivery. */
function claimHere({ endpoint, delivery }: Cut): void {
  delivery.claim = newClaim(endpoint);
  delivery.checkAt = delivery.claim.until;
}

/** Gets a cut delivery to its first attempt: in a workflow of its own, or straight from the drain. */
export class Dispatcher {
  readonly #settling = new Set<Promise<void>>();

  constructor(
    private readonly engine: Engine,
    private readonly ledger: Ledger,
    private readonly occupancy: Occupancy,
    private readonly bell: Bell,
  ) {}

  /** How many cuts `dispatch` takes at once, at most. */
  appetiteFor(endpoint: Endpoint): number {
    return endpoint.workflow_per === 'failure' ? 1 : MOST_STORED_TOGETHER;
  }

  /** False if the endpoint changed first. The cuts are then still in the queue. */
  async dispatch(cuts: [Cut, ...Cut[]]): Promise<boolean> {
    const { traffic } = this.engine;
    const [{ endpoint, delivery: first }] = cuts;
    const direct = endpoint.workflow_per === 'failure' && traffic.hasRoomForDirect;
    // A repeated batch must hold the same events, so a batch is always stored before it is sent.
    if (direct && endpoint.format !== 'batch' && isOpen(first)) return this.#sendFirst(cuts[0]);

    const open = cuts.filter(({ delivery }) => isOpen(delivery));
    const quick = new Set(direct ? [] : open.filter((cut) => traffic.reserveQuick(cut)));
    for (const cut of open) if (direct || (quick.has(cut) && traffic.startsRunHere)) claimHere(cut);
    if (!(await this.ledger.store(cuts))) {
      for (const { delivery } of quick) traffic.forgetQuick(delivery._id);
      return false;
    }
    for (const cut of open) {
      this.occupancy.add(cut.delivery._id);
      if (direct) this.#finishAlone(cut, attemptDelivery(this.engine, cut.delivery, cut));
      else await this.#startFirst(cut, quick.has(cut));
    }
    return true;
  }

  /** Waits until every direct attempt is noted or stored, and the ledger is written. */
  async settle(): Promise<void> {
    await Promise.all(this.#settling);
    await this.ledger.flush();
  }

  async #sendFirst(cut: Cut): Promise<boolean> {
    const { engine, ledger, occupancy } = this;
    const { endpoint, delivery, events } = cut;
    while (!ledger.hasRoom(occupancy.mayBeInFlight)) await ledger.flush();
    while (!(await pace(engine, endpoint))) if (!(await engine.background.pause(1000))) return false;
    const message = { deliveryId: delivery._id, attempt: 1, events };
    const started = await sendUnlessChanged(engine, endpoint, message, { needsLease: true });
    if (!started) return false;
    if (endpoint.ordered) {
      await this.#follow(cut, started.outcome);
      return true;
    }

    occupancy.unstored++;
    // A failure here is the ledger's, which throws it again at its next use.
    const settling: Promise<void> = this.#follow(cut, started.outcome)
      .catch(() => {})
      .then(() => {
        occupancy.unstored--;
        this.#settling.delete(settling);
        this.bell.ring();
      });
    this.#settling.add(settling);
    return true;
  }

  /** A prompt success is logged already sent. Anything else is stored as claimed, and recorded like any attempt. */
  async #follow(cut: Cut, coming: Promise<Outcome>): Promise<void> {
    const { endpoint, delivery } = cut;
    const outcome = await orLate(coming, DIRECT_PATIENCE_MS);
    if (outcome && !outcome.error) {
      const { attempt, change } = sentAs(delivery, outcome);
      Object.assign(delivery, change, { attempts: [attempt] });
      return this.ledger.note(cut);
    }
    claimHere(cut);
    await this.ledger.store([cut], true);
    this.occupancy.add(delivery._id);
    const recorded = coming.then((late) => recordOutcome(this.engine, endpoint, delivery, late));
    this.#finishAlone(cut, this.engine.traffic.track(delivery._id, recorded));
  }

  async #startFirst(cut: Cut, quick: boolean): Promise<void> {
    const { traffic, store } = this.engine;
    const { delivery } = cut;
    traffic.startsRunHere = await this.#startWorkflow(cut, quick);
    // Another worker may get it, and would have to wait out the claim.
    if (!traffic.startsRunHere && traffic.forgetQuick(delivery._id) && delivery.claim) {
      await store.deliveries.update(delivery, { claim: null });
    }
  }

  #startWorkflow({ endpoint, delivery }: Cut, quick: boolean): Promise<boolean> {
    return this.engine.scheduler.startDelivery(delivery, { quick, timeoutSeconds: endpoint.timeout_seconds });
  }

  /** Lets an attempt outlive the drain, and gives the delivery a workflow only if it needs another. */
  #finishAlone(cut: Cut, attempt: Promise<Progress>): void {
    const { traffic, background } = this.engine;
    traffic.direct++;
    const handedOver = attempt
      .finally(() => traffic.direct--)
      .then(({ done, waitMs }) => (done ? undefined : this.#startWorkflow(cut, waitMs === null || waitMs > 500)));
    background.run('handing a delivery to its workflow', handedOver);
  }
}
