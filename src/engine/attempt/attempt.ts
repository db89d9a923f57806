import { type Delivery, dueAt, endingAt, isOpen } from '../../model/delivery.ts';
import { type Endpoint, isSending } from '../../model/endpoint.ts';
import { isLive, type LiveEvent } from '../../model/event.ts';
import { randomHex } from '../../model/ids.ts';
import type { Engine } from '../engine.ts';
import { type Progress, progressOf } from './progress.ts';
import { endDelivery, recordOutcome } from './record.ts';
import { MOST_PACING_MS, pace, sendUnlessChanged } from './send.ts';
import type { Prepared } from './traffic.ts';

type Target = Pick<Delivery, '_id' | 'account' | 'endpoint'>;

const CLAIM_SLACK_MS = 3000;
const CLAIM_MARGIN_MS = MOST_PACING_MS + CLAIM_SLACK_MS;
const LOOK_AGAIN_MS = 2000;
const CROWDED_OUT_MS = 10_000;

export const newClaim = (endpoint: Endpoint, token = randomHex(16)) => ({
  token,
  until: new Date(Date.now() + endpoint.timeout_seconds * 1000 + CLAIM_MARGIN_MS),
});

/** Makes the delivery's next attempt if that is due, and tells where it stands. Safe to call at any time. */
export function attemptDelivery(engine: Engine, target: Target, prepared?: Prepared): Promise<Progress> {
  const { traffic } = engine;
  const id = target._id;
  return traffic.underWay(id) ?? traffic.track(id, run(engine, target, prepared ?? traffic.quick(id)));
}

async function run(engine: Engine, target: Target, prepared: Prepared | undefined): Promise<Progress> {
  const { token = randomHex(16), until } = prepared?.delivery.claim ?? {};
  // A delivery that was stored already claimed needs no read, while that claim still covers a whole attempt.
  if (prepared && Number(until) >= Number(newClaim(prepared.endpoint, token).until) - CLAIM_SLACK_MS) {
    const progress = await send(engine, prepared.endpoint, prepared.delivery, prepared.events);
    if (progress) return progress;
  }
  for (;;) {
    // Read before the claim, so that any change which the claim misses shows as a newer revision.
    const endpoint = await engine.recent.endpoints.get(target.endpoint);
    const claimed =
      endpoint &&
      isSending(endpoint) &&
      (await engine.store.deliveries.claim(target.account, target._id, newClaim(endpoint, token), new Date()));
    const progress = claimed ? await send(engine, endpoint, claimed) : await standBy(engine, target, token);
    if (progress) return progress;
  }
}

/** Undefined if something changed, and the caller should start over. */
async function send(
  engine: Engine,
  endpoint: Endpoint,
  delivery: Delivery,
  inMemory?: LiveEvent[],
): Promise<Progress | undefined> {
  const { store } = engine;
  const ending = endingAt(endpoint, delivery.position);
  if (ending) return endDelivery(engine, delivery, ending);

  const events = inMemory ?? (await store.events.withSeqs(delivery.account, delivery.seqs)).filter(isLive);
  if (events.length === 0) return endDelivery(engine, delivery, 'event_erased');

  if (!(await pace(engine, endpoint))) {
    const later = new Date(Date.now() + Math.random() * CROWDED_OUT_MS);
    const released = await store.deliveries.update(delivery, { claim: null, checkAt: dueAt(later).checkAt });
    return released ? progressOf(delivery, later.getTime() - Date.now()) : undefined;
  }

  const message = { deliveryId: delivery._id, attempt: delivery.tries + 1, events, alert: delivery.alert };
  const started = await sendUnlessChanged(engine, endpoint, message);
  return started && recordOutcome(engine, endpoint, delivery, await started.outcome);
}

/** Sets the mark of a delivery that cannot be tried now, and says how long to wait. */
async function standBy(engine: Engine, target: Target, token: string): Promise<Progress | undefined> {
  const { store, recent } = engine;
  const delivery = await store.deliveries.find(target.account, target._id);
  if (!delivery) return progressOf(null);
  const mark = async (change: Partial<Delivery>, waitMs?: null) =>
    (await store.deliveries.update(delivery, change)) ? progressOf(delivery, waitMs) : undefined;

  if (!isOpen(delivery)) return delivery.checkAt ? mark({ checkAt: null }) : progressOf(delivery);
  const { claim, nextAttemptAt } = delivery;
  if (claim && claim.token !== token && claim.until > new Date()) return progressOf(delivery, LOOK_AGAIN_MS);

  // Read after the delivery: a resume that this misses changes the delivery too, and so fails the mark.
  const endpoint = await recent.endpoints.read(target.endpoint);
  const ending = endpoint ? endingAt(endpoint, delivery.position) : 'endpoint_deleted';
  if (ending) return endDelivery(engine, delivery, ending);
  if (!endpoint || !isSending(endpoint) || !nextAttemptAt) return mark({ claim: null, checkAt: null }, null);
  return nextAttemptAt > new Date() ? mark({ claim: null, ...dueAt(nextAttemptAt) }) : undefined;
}
