import { type Delivery, ended, endingAt, isOpen, withoutResponse } from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import { type Hint, hintAbout } from '../../model/hint.ts';
import { type Notice, newNotices } from '../../model/notice.ts';
import { attemptOf, judge, type Outcome } from '../../model/outcome.ts';
import type { Entry, QueueSegment } from '../../model/queue.ts';
import { type MinuteTally, tallyOf } from '../../model/tally.ts';
import type { EndpointUpdate } from '../../store/leases.ts';
import type { DeliveryUpdate } from '../../store/open-deliveries.ts';
import type { Conclusion, NewDelivery, Transfer, Transferred } from './requests.ts';

/** What a transaction read before it decides. */
export interface Snapshot {
  endpoints: Map<string, Endpoint>;
  deliveries: Map<string, Delivery>;
  /** The new deliveries that hold an event which was erased while they were being sent. */
  erased: Set<string>;
}

/** Decides, in memory, all that one transaction on the delivery log writes. */
export class LogPlan {
  readonly endpointUpdates = new Map<string, EndpointUpdate>();
  readonly insertions: Delivery[] = [];
  readonly deliveryUpdates: DeliveryUpdate[] = [];
  /** What stays in each segment that deliveries were taken from. */
  readonly entriesLeft = new Map<QueueSegment, Entry[]>();
  readonly notices: Notice[] = [];
  readonly tallies: MinuteTally[] = [];
  readonly hints: Hint[] = [];

  /** It changes the snapshot as it goes, so that each request sees the effect of those before it. */
  constructor(private readonly snapshot: Snapshot) {}

  transfer({ endpoint: known, deliveries, leaving, isRepeat }: Transfer): Transferred | 'lease lost' {
    const endpoint = this.snapshot.endpoints.get(known._id);
    if (endpoint?.term !== known.term) return 'lease lost';
    const earlier = deliveries.map(({ delivery }) => this.snapshot.deliveries.get(delivery._id));
    if (isRepeat && (!endpoint.held || earlier.some(Boolean))) {
      this.#takeFromQueue(deliveries.filter((_, index) => earlier[index]));
      return { stored: earlier, released: !endpoint.held };
    }

    const { revision, wakes } = endpoint;
    const update = this.#updateOf(endpoint);
    const stored = deliveries.map((each) =>
      each.attempted || each.endpoint.revision === revision ? this.#insert(endpoint, each) : undefined,
    );
    this.#takeFromQueue(deliveries.filter((_, index) => stored[index]));
    const clearsMark = leaving?.checkInMs === undefined && !leaving?.reserve;
    if (leaving && (!clearsMark || (wakes === known.wakes && !update.marked))) update.leaving = leaving;
    return { stored, released: update.leaving !== undefined };
  }

  /** Gives the delivery as it then stands, or null if it is gone. */
  conclude({ endpoint: signedUnder, delivery: claimed, result, isCounted }: Conclusion): Delivery | null {
    const endpoint = this.snapshot.endpoints.get(claimed.endpoint);
    const delivery = this.snapshot.deliveries.get(claimed._id);
    if (!endpoint || !delivery) return null;
    const isEnding = typeof result === 'string';
    // The outcome of an attempt whose claim was taken over changes nothing.
    if (isEnding ? !isOpen(delivery) : delivery.claim?.token !== claimed.claim?.token) return delivery;

    const { change, attempt } = isEnding
      ? { change: ended(result, new Date()), attempt: undefined }
      : this.#judge(endpoint, delivery, result, signedUnder.epoch);
    if (attempt && !isCounted) this.tallies.push(tallyOf(delivery.account, delivery.endpoint, attempt));
    this.deliveryUpdates.push({ delivery, change: { ...change, claim: null }, attempt });
    const after = { ...delivery, ...change, claim: null, attempts: attempt ? [attempt] : delivery.attempts };
    this.snapshot.deliveries.set(after._id, after);

    this.#updateOf(endpoint).marked = true;
    this.hints.push(hintAbout('attempt', endpoint));
    return after;
  }

  #insert(endpoint: Endpoint, { endpoint: signedUnder, delivery: given, outcome }: NewDelivery): Delivery {
    const delivery: Delivery = { ...given, ...(this.snapshot.erased.has(given._id) && { erased: true }) };
    if (outcome) {
      const { change, attempt } = this.#judge(endpoint, delivery, outcome, signedUnder.epoch);
      Object.assign(delivery, change, { attempts: [attempt] });
      this.tallies.push(tallyOf(delivery.account, delivery.endpoint, attempt));
    }
    this.insertions.push(delivery);
    return delivery;
  }

  /** Gives what an outcome makes of its delivery, and notes what it does to the endpoint. */
  #judge(endpoint: Endpoint, delivery: Delivery, outcome: Outcome, epoch: number) {
    const now = new Date();
    const made = attemptOf(outcome, delivery.tries + 1);
    const attempt = delivery.erased ? withoutResponse(made) : made;
    const tries = attempt.number;
    // A delivery that was ended meanwhile stays as it is, but its log shows the attempt.
    if (!isOpen(delivery)) return { change: { tries }, attempt };
    const ending = outcome.error && endingAt(endpoint, delivery.position);
    if (ending) return { change: { ...ended(ending, now), tries }, attempt };

    const verdict = judge(endpoint, delivery, outcome, epoch, now);
    const pausedReason = endpoint.pausedReason ? undefined : verdict.pause;
    if (outcome.error || endpoint.failingSince) {
      const update = this.#updateOf(endpoint);
      Object.assign(update.change, verdict.health, pausedReason && { pausedReason });
      Object.assign(endpoint, update.change);
      if (pausedReason) Object.assign(update, { marked: true, revised: true });
    }
    const about = { delivery_id: delivery._id, error: attempt.error, response_code: attempt.responseCode };
    const types = pausedReason ? [...verdict.notices, 'endpoint.paused' as const] : verdict.notices;
    this.notices.push(...newNotices(endpoint, types, { ...about, reason: pausedReason }));
    return { change: { ...verdict.delivery, tries }, attempt };
  }

  #updateOf({ _id }: Endpoint): EndpointUpdate {
    const update = this.endpointUpdates.get(_id) ?? { change: {}, marked: false, revised: false };
    this.endpointUpdates.set(_id, update);
    return update;
  }

  #takeFromQueue(deliveries: NewDelivery[]): void {
    const taken = new Map<QueueSegment, Set<number>>();
    for (const { segment, position } of deliveries.flatMap(({ queued }) => queued))
      taken.set(segment, (taken.get(segment) ?? new Set<number>()).add(position));
    for (const [segment, positions] of taken) {
      const left = segment.entries.filter(({ position }) => !positions.has(position));
      this.entriesLeft.set(segment, left);
    }
  }
}
