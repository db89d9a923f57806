import {
  type Attempt,
  type Delivery,
  type Ending,
  ended,
  finished,
  isOpen,
  withoutResponse,
} from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import type { AccountKey } from '../../model/ids.ts';
import { afterSuccess, attemptOf, judge, type Outcome, type Verdict } from '../../model/outcome.ts';
import type { Tx } from '../../store/transaction.ts';
import type { Engine } from '../engine.ts';
import { type Progress, progressOf } from './progress.ts';

type Decision = Verdict & { attempt?: Attempt };

/** What a success makes of a delivery. */
export function sentAs(delivery: Delivery, outcome: Outcome) {
  const attempt = attemptOf(outcome, delivery.tries + 1);
  return { attempt, change: { ...finished('sent', new Date()), tries: attempt.number } };
}

/** Stores an attempt's outcome and all that follows from it. `signedUnder` is the endpoint as the attempt saw it. */
export async function recordOutcome(engine: Engine, signedUnder: Endpoint, claimed: Delivery, outcome: Outcome) {
  const { scribe, drains, background, log } = engine;
  const about = { delivery_id: claimed._id, endpoint_id: claimed.endpoint, account_id: claimed.accountId };
  const result = { ...about, attempt: claimed.tries + 1, error: outcome.error, response_code: outcome.responseCode };
  log[outcome.error ? 'info' : 'debug'](result, outcome.error ? 'attempt failed' : 'attempt succeeded');

  // The usual case changes nothing but the delivery, and its drain is right here to be told.
  const drain = drains.of(claimed.endpoint);
  if (drain && !outcome.error && !signedUnder.failingSince && !claimed.unwatched && !claimed.erased) {
    const { attempt, change } = sentAs(claimed, outcome);
    if (
      await background.insist(() => scribe.update({ delivery: claimed, change: { ...change, claim: null }, attempt }))
    ) {
      drain.noteSent(claimed._id);
      return progressOf({ ...claimed, ...change, attempts: [attempt] });
    }
  }

  return conclude(engine, claimed, (delivery, endpoint) => {
    if (delivery.claim?.token !== claimed.claim?.token) return undefined;
    const whole = attemptOf(outcome, delivery.tries + 1);
    const attempt = delivery.erased ? withoutResponse(whole) : whole;
    // A delivery that was ended meanwhile stays as it is, but its log shows the attempt.
    const verdict = isOpen(delivery)
      ? judge(endpoint, delivery, outcome, signedUnder.epoch, new Date())
      : { delivery: {}, notices: [] };
    return { ...verdict, delivery: { ...verdict.delivery, tries: attempt.number }, attempt };
  });
}

export function endDelivery(engine: Engine, delivery: Delivery, ending: Ending): Promise<Progress> {
  return conclude(engine, delivery, (current) =>
    isOpen(current) ? { delivery: ended(ending, new Date()), notices: [] } : undefined,
  );
}

function commit<T>({ store, background, traffic }: Engine, account: AccountKey, work: (tx: Tx) => Promise<T>) {
  return background.insist(() => traffic.recording.run(account, () => store.transaction(work)));
}

/** For a success that was logged without a delivery's own record of it. */
export async function recordRecovery(engine: Engine, { account, _id }: Endpoint): Promise<void> {
  const { store, notices, background, recent } = engine;
  await commit(engine, account, async (tx) => {
    const endpoint = await store.endpoints.lock(account, _id, tx);
    if (!endpoint?.failingSince) return;
    const verdict = afterSuccess(endpoint);
    await store.endpoints.noteOutcome(endpoint, { ...verdict.health }, false, tx);
    await notices.store(endpoint, verdict.notices, {}, tx);
  });
  recent.endpoints.forget(_id);
  background.run('relaying notices', notices.relay());
}

/** Decides from the delivery and endpoint as they are now, and commits the decision whole. */
async function conclude(
  engine: Engine,
  { account, _id, endpoint: endpointId }: Delivery,
  decide: (delivery: Delivery, endpoint: Endpoint) => Decision | undefined,
): Promise<Progress> {
  const { store, recent, waker, notices, background } = engine;
  const { delivery, noticed } = await commit(engine, account, async (tx) => {
    const endpoint = await store.endpoints.lock(account, endpointId, tx);
    const current = await store.deliveries.find(account, _id, tx);
    if (!current || !endpoint) return { delivery: null, noticed: false };
    const decision = decide(current, endpoint);
    return decision ? apply(engine, endpoint, current, decision, tx) : { delivery: current, noticed: false };
  });
  recent.endpoints.forget(endpointId);
  waker.wake(endpointId);
  if (noticed) background.run('relaying notices', notices.relay());
  return progressOf(delivery);
}

async function apply(engine: Engine, endpoint: Endpoint, before: Delivery, decision: Decision, tx: Tx) {
  const { store, notices } = engine;
  const { attempt, health } = decision;
  const change = { ...decision.delivery, claim: null };
  const delivery = { ...before, ...change, attempts: attempt ? [attempt] : before.attempts };
  await store.deliveries.update(before, change, attempt, tx);

  const pausedReason = endpoint.pausedReason || endpoint.deletedAt ? undefined : decision.pause;
  const freesRoom = !isOpen(delivery) || !endpoint.ordered;
  // Only a drain tells the endpoint's workflow what blocks it.
  const needsDrain = freesRoom || (before.tries === 0 && before.unwatched === true);
  if (pausedReason) await store.endpoints.revise(endpoint, { ...health, pausedReason }, tx);
  else await store.endpoints.noteOutcome(endpoint, endpoint.deletedAt ? {} : { ...health }, needsDrain, tx);

  const details = { delivery_id: before._id, error: attempt?.error, response_code: attempt?.responseCode };
  const types = pausedReason ? [...decision.notices, 'endpoint.paused' as const] : decision.notices;
  await notices.store(endpoint, types, { ...details, reason: pausedReason }, tx);
  return { delivery, noticed: types.length > 0 };
}
