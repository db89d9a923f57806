import { clock } from '../../model/clock.ts';
import { type Delivery, ended, endingAt, isOpen, withoutResponse } from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import { type Hint, hintAbout } from '../../model/hint.ts';
import { type MailItem, type MailKind, newMailItem } from '../../model/mail.ts';
import { type Notice, newNotices } from '../../model/notice.ts';
import { isProbed, nextProbeTime, rampFrom, resumedFields } from '../../model/outage.ts';
import { attemptOf, judge, type Outcome, type Verdict } from '../../model/outcome.ts';
import { type Entry, parkedIdOf, parkedSegments, type Queued, type QueueSegment } from '../../model/queue.ts';
import { type MinuteTally, tallyOf } from '../../model/tally.ts';
import type { EndpointUpdate } from '../../store/leases.ts';
import type { DeliveryUpdate } from '../../store/open-deliveries.ts';
import type { Conclusion, NewDelivery, Transfer, Transferred } from './requests.ts';
import type { Snapshot } from './snapshot.ts';

/** Decides, in memory, all that one transaction on the delivery log writes. */
export class LogPlan {
  readonly endpointUpdates = new Map<string, EndpointUpdate>();
  readonly insertions: Delivery[] = [];
  readonly deliveryUpdates: DeliveryUpdate[] = [];
  /** What stays in each segment that deliveries were taken from. */
  readonly entriesLeft = new Map<QueueSegment, Entry[]>();
  readonly parked: QueueSegment[] = [];
  /** The endpoints whose probe succeeded. */
  readonly resumed: Endpoint[] = [];
  readonly mailItems: MailItem[] = [];
  readonly notices: Notice[] = [];
  readonly tallies: MinuteTally[] = [];
  readonly hints: Hint[] = [];

  /** It changes the snapshot as it goes, so that each request sees the effect of those before it. */
  constructor(private readonly snapshot: Snapshot) {}

  transfer({ endpoint: known, deliveries, parking = [], leaving, isRepeat }: Transfer): Transferred | 'lease lost' {
    const endpoint = this.snapshot.endpoints.get(known._id);
    if (endpoint?.term !== known.term) return 'lease lost';
    const earlier = deliveries.map(({ delivery }) => this.snapshot.deliveries.get(delivery._id));
    const wasParked = parking[0] !== undefined && this.snapshot.parked.has(parkedIdOf(parking[0]));
    if (isRepeat && (!endpoint.held || wasParked || earlier.some(Boolean))) {
      this.#takeFromQueue(deliveries, earlier, wasParked ? parking : []);
      return { stored: earlier, released: !endpoint.held, parked: wasParked };
    }

    const { revision, wakes } = endpoint;
    const update = this.#updateOf(endpoint);
    const stored = deliveries.map((each) =>
      each.attempted || each.endpoint.revision === revision ? this.#insert(endpoint, each) : undefined,
    );
    const parked = parking.length > 0 && known.revision === revision;
    if (parked) {
      this.parked.push(...parkedSegments(parking));
      update.change.parkedThrough = endpoint.parkedThrough ?? 0;
    }
    this.#takeFromQueue(deliveries, stored, parked ? parking : []);

    const clearsMark = leaving?.isResting || (leaving?.checkInMs === undefined && !leaving?.reserve);
    if (leaving && (!clearsMark || (wakes === known.wakes && !update.marked))) update.leaving = leaving;
    if (leaving?.parkedThrough !== undefined) update.change.parkedThrough = leaving.parkedThrough;
    return { stored, released: update.leaving !== undefined, parked };
  }

  /** Gives the delivery as it then stands, or null if it is gone. */
  conclude({ endpoint: signedUnder, delivery: claimed, result, isCounted }: Conclusion): Delivery | null {
    const endpoint = this.snapshot.endpoints.get(claimed.endpoint);
    const delivery = this.snapshot.deliveries.get(claimed._id);
    // A deleted account's log is about to be erased, and writing to it would only hold that up.
    if (!endpoint || !delivery || endpoint.accountDeleted) return null;
    const isEnding = typeof result === 'string';
    // The outcome of an attempt whose claim was taken over changes nothing.
    if (isEnding ? !isOpen(delivery) : delivery.claim?.token !== claimed.claim?.token) return delivery;

    const { change, attempt } = isEnding
      ? { change: ended(result, clock.date()), attempt: undefined }
      : this.#judge(endpoint, delivery, result, signedUnder);
    if (attempt && !isCounted) this.tallies.push(tallyOf(delivery.account, delivery.endpoint, attempt));
    this.deliveryUpdates.push({ delivery, change: { ...change, claim: null }, attempt });
    const after = { ...delivery, ...change, claim: null, attempts: attempt ? [attempt] : delivery.attempts };
    this.snapshot.deliveries.set(after._id, after);

    // A probe that failed leaves nothing for a drain to do.
    if (signedUnder.pausedReason && isOpen(after) && isProbed(endpoint)) return after;
    // Nor does a retry that failed again, unless the endpoint's workflow has to hear of it.
    const update = this.#updateOf(endpoint);
    if (delivery.tries > 0 && isOpen(after) && endpoint.ordered !== true && !update.revised) return after;
    update.marked = true;
    this.hints.push(hintAbout(signedUnder.pausedReason ? 'change' : 'attempt', endpoint));
    return after;
  }

  #insert(endpoint: Endpoint, { endpoint: signedUnder, delivery: given, outcome }: NewDelivery): Delivery {
    const delivery: Delivery = {
      ...given,
      ...(this.snapshot.erased.has(given._id) && { erased: true, tags: undefined }),
    };
    if (outcome?.isCancelled) {
      Object.assign(delivery, ended('cancelled', clock.date()));
    } else if (outcome) {
      const { change, attempt } = this.#judge(endpoint, delivery, outcome, signedUnder);
      Object.assign(delivery, change, { attempts: [attempt] });
      this.tallies.push(tallyOf(delivery.account, delivery.endpoint, attempt));
    }
    this.insertions.push(delivery);
    return delivery;
  }

  /** Gives what an outcome makes of its delivery, and notes what it does to the endpoint. */
  #judge(endpoint: Endpoint, delivery: Delivery, outcome: Outcome, signedUnder: Conclusion['endpoint']) {
    const now = clock.date();
    const made = attemptOf(outcome, delivery.tries + 1);
    const attempt = delivery.erased ? withoutResponse(made) : made;
    const tries = attempt.number;
    // A delivery that was ended meanwhile stays as it is, but its log shows the attempt.
    if (!isOpen(delivery)) return { change: { tries }, attempt };
    const ending = outcome.error && endingAt(endpoint, delivery.position);
    if (ending) return { change: { ...ended(ending, now), tries }, attempt };

    const isProbe = signedUnder.pausedReason !== null;
    const everythingFails = this.#noteForKeys(delivery, outcome);
    const verdict = judge(endpoint, delivery, outcome, signedUnder.epoch, now, { isProbe, everythingFails });
    const resumes = isProbe && !outcome.error && signedUnder.epoch === endpoint.epoch && isProbed(endpoint);
    const about = { delivery_id: delivery._id, error: attempt.error, response_code: attempt.responseCode };
    this.notices.push(...newNotices(endpoint, verdict.notices, about));
    if (resumes) this.#resume(endpoint, now);
    if (verdict.health && (outcome.error || endpoint.failingSince)) this.#heed(endpoint, verdict, about, now);
    // The delivery's workflow slept through the probe, and must hear that it is over.
    return { change: { ...verdict.delivery, tries, ...(isProbe && !outcome.error && { checkAt: now }) }, attempt };
  }

  /** Tells whether the delivery failed as everything does, rather than for a fault of its own key. */
  #noteForKeys({ _id, endpoint, createdAt }: Delivery, { error, startedAt, durationMs }: Outcome): boolean {
    const keyed = this.snapshot.keyed.get(endpoint);
    if (!keyed) return false;
    if (error) keyed.failing.add(_id);
    else keyed.acceptedAt = Math.max(keyed.acceptedAt, startedAt.getTime() + durationMs);
    return keyed.failing.size > 1 && keyed.acceptedAt < createdAt.getTime();
  }

  /** Notes what a verdict does to the endpoint. */
  #heed(endpoint: Endpoint, { health, pause, notBefore }: Verdict, about: object, now: Date): void {
    if (!health?.failingSince && endpoint.mailed?.length) this.mailItems.push(newMailItem(endpoint, 'recovered', now));
    this.#change(endpoint, { ...health });
    if (notBefore && notBefore > (endpoint.notBefore ?? now))
      this.#revise(endpoint, { notBefore, ...rampFrom(notBefore) });

    // A 410 is never probed, so it replaces a pause that would be.
    if (!pause || (endpoint.pausedReason && !(pause === 'gone' && endpoint.pausedReason === 'exhausted'))) return;
    this.#revise(endpoint, { pausedReason: pause });
    this.#change(endpoint, { probeAt: isProbed(endpoint) ? nextProbeTime(endpoint, now) : null });
    this.notices.push(...newNotices(endpoint, ['endpoint.paused'], { ...about, reason: pause }));
    this.#mailOnce(endpoint, 'paused', now);
  }

  #resume(endpoint: Endpoint, now: Date): void {
    this.#revise(endpoint, resumedFields(endpoint, now));
    this.resumed.push(endpoint);
    this.notices.push(...newNotices(endpoint, ['endpoint.resumed'], { from: 'stopped', by: 'probe' }));
  }

  #mailOnce(endpoint: Endpoint, kind: MailKind, now: Date): void {
    const { mailed = [] } = endpoint;
    if (mailed.includes(kind)) return;
    this.#change(endpoint, { mailed: [...mailed, kind] });
    this.mailItems.push(newMailItem(endpoint, kind, now));
  }

  #change(endpoint: Endpoint, fields: Partial<Endpoint>): void {
    Object.assign(this.#updateOf(endpoint).change, fields);
    Object.assign(endpoint, fields);
  }

  /** A change that senders must heed. */
  #revise(endpoint: Endpoint, fields: Partial<Endpoint>): void {
    this.#change(endpoint, fields);
    Object.assign(this.#updateOf(endpoint), { marked: true, revised: true });
  }

  #updateOf({ _id }: Endpoint): EndpointUpdate {
    const update = this.endpointUpdates.get(_id) ?? { change: {}, marked: false, revised: false };
    this.endpointUpdates.set(_id, update);
    return update;
  }

  #takeFromQueue(deliveries: NewDelivery[], stored: Transferred['stored'], parked: Queued[]): void {
    const queued = [...deliveries.flatMap((each, index) => (stored[index] ? each.queued : [])), ...parked];
    const taken = new Map<QueueSegment, Set<number>>();
    for (const { segment, position } of queued)
      taken.set(segment, (taken.get(segment) ?? new Set<number>()).add(position));
    for (const [segment, positions] of taken) {
      const left = segment.entries.filter(({ position }) => !positions.has(position));
      this.entriesLeft.set(segment, left);
    }
  }
}
