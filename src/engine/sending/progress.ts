import { clock } from '../../model/clock.ts';
import { type AttemptError, type Delivery, isOpen, type Status } from '../../model/delivery.ts';

/** How long a workflow sleeps when its account has used its share. The watchdog wakes it sooner once there is room. */
export const OVER_SHARE_MS = 5 * 60_000;

/** What a delivery's workflow learns from an attempt. It enters the history, so it holds codes and times only. */
export interface Progress {
  status: Status | 'erased';
  done: boolean;
  tries: number;
  error: AttemptError | null;
  responseCode: number | null;
  nextAttemptAt: string | null;
  /** Until the workflow should look again; null: until it is woken. */
  waitMs: number | null;
}

export function progressOf(delivery: Delivery | null, waitMs?: number | null): Progress {
  const last = delivery?.attempts.at(-1);
  const next = delivery?.nextAttemptAt;
  const untilDue = next ? Math.max(0, next.getTime() - clock.now()) : null;
  return {
    status: delivery?.status ?? 'erased',
    done: !delivery || !isOpen(delivery),
    tries: delivery?.tries ?? 0,
    error: last?.error ?? null,
    responseCode: last?.responseCode ?? null,
    nextAttemptAt: next?.toISOString() ?? null,
    waitMs: waitMs === undefined ? untilDue : waitMs,
  };
}
