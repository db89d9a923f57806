import { type Attempt, attemptAt, type Delivery, finished } from './delivery.ts';
import { type Endpoint, type Health, type PauseReason, shownHealth } from './endpoint.ts';
import type { NoticeType } from './notice.ts';

/** What came of one POST. */
export interface Outcome extends Omit<Attempt, 'number'> {
  retryAfter?: string | undefined;
  /** It failed because this process was frozen or out of sockets, not because of the receiver. */
  ownFault?: boolean;
}

const MAX_RETRY_AFTER_MS = 3_600_000;
const OWN_FAULT_WAIT_MS = 1000;
const FAILING_AFTER = 3;
const HTTP_DATE = /^[a-z]{3,9},? .+ \d\d:\d\d:\d\d (GMT|UTC|[+-]\d{4}|\d{4})$/i;

/** The wait that a `Retry-After` header asks for; 0 for junk. */
export function retryAfterMs(header: string | undefined, now: Date): number {
  const text = header?.trim() ?? '';
  let wait = 0;
  if (/^\d+(\.\d+)?$/.test(text)) wait = Number(text) * 1000;
  // The asctime form ends with the year and names no zone, but means GMT.
  else if (HTTP_DATE.test(text)) wait = Date.parse(text.replace(/ \d{4}$/, '$& GMT')) - now.getTime();
  return wait > 0 ? Math.min(wait, MAX_RETRY_AFTER_MS) : 0;
}

export function attemptOf(outcome: Outcome, number: number): Attempt {
  const { startedAt, durationMs, responseCode, responseBody, error, errorMessage } = outcome;
  const attempt: Attempt = { number, startedAt, durationMs, responseCode, responseBody, error, errorMessage };
  if (outcome.request) attempt.request = outcome.request;
  if (outcome.responseHeaders) attempt.responseHeaders = outcome.responseHeaders;
  if (outcome.responseTruncated) attempt.responseTruncated = true;
  return attempt;
}

export interface Verdict {
  delivery: Partial<Delivery>;
  health?: Health;
  pause?: PauseReason;
  notices: NoticeType[];
}

export function afterSuccess({ failures }: Health): Pick<Verdict, 'health' | 'notices'> {
  return {
    health: { failures: 0, failingSince: null, lastFailure: null, failuresDismissed: false },
    notices: failures >= FAILING_AFTER ? ['endpoint.recovered'] : [],
  };
}

type Policy = Pick<Endpoint, 'epoch' | 'retry_schedule' | 'on_exhausted' | keyof Health>;
type Progress = Pick<Delivery, 'step' | 'scheduledAt'>;

/** What follows an attempt that was signed in `epoch`. */
export function judge(endpoint: Policy, delivery: Progress, outcome: Outcome, epoch: number, now: Date): Verdict {
  const inMs = (wait: number) => new Date(now.getTime() + wait);
  if (!outcome.error) return { delivery: finished('sent', now), ...afterSuccess(endpoint) };
  if (outcome.ownFault || epoch !== endpoint.epoch) {
    return {
      delivery: { status: 'pending', ...attemptAt(inMs(outcome.ownFault ? OWN_FAULT_WAIT_MS : 0)) },
      notices: [],
    };
  }

  const { error, errorMessage, responseCode, startedAt } = outcome;
  const health: Health = {
    failures: endpoint.failures + 1,
    failingSince: shownHealth(endpoint).failingSince ?? startedAt,
    lastFailure: { error, errorMessage, responseCode, at: startedAt },
    failuresDismissed: false,
  };
  const notices: NoticeType[] = health.failures === FAILING_AFTER ? ['endpoint.failing'] : [];
  const held = { status: 'held', nextAttemptAt: null, scheduledAt: null, checkAt: null } as const;
  const retryIn = (wait: number, step: number): Verdict => {
    const time = inMs(Math.max(wait, retryAfterMs(outcome.retryAfter, now)));
    return { delivery: { status: 'retrying', step, scheduledAt: null, ...attemptAt(time) }, health, notices };
  };

  if (outcome.responseCode === 410) return { delivery: held, health, pause: 'gone', notices };
  if (delivery.scheduledAt) return retryIn(delivery.scheduledAt.getTime() - now.getTime(), delivery.step);
  const seconds = endpoint.retry_schedule[delivery.step];
  if (seconds !== undefined) return retryIn(seconds * 1000, delivery.step + 1);

  notices.push('delivery.exhausted');
  if (endpoint.on_exhausted === 'continue') return { delivery: finished('failed', now), health, notices };
  return { delivery: held, health, pause: 'exhausted', notices };
}
