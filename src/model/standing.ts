import type { PauseReason } from './endpoint.ts';

/** How a turn left an endpoint. It enters the workflow's history, so it holds codes and ids only. */
export interface Standing {
  /** `more`: take again. `idle`: nothing can go until something happens. `end`: the endpoint is gone. */
  next: 'more' | 'idle' | 'end';
  /** Whether anything may be left in its queue. */
  hasBacklog: boolean;
  /** A new event would wait too. */
  isFull: boolean;
  /** When to take again although nothing has happened. */
  waitMs?: number | undefined;
  pausedReason: PauseReason | null;
  enabled: boolean;
  blockedBy: string | null;
}
