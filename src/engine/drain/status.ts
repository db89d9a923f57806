import { retriesInline } from '../../model/delivery.ts';
import type { Endpoint, PauseReason } from '../../model/endpoint.ts';
import type { OpenDelivery } from '../../store/open-deliveries.ts';
import { DELETED_ACCOUNTS } from '../support/server-load.ts';

/** What an endpoint's workflow learns from a drain. It enters the history, so it holds codes and ids only. */
export interface DrainReport {
  /** `more`: drain again. `idle`: sleep until woken. `end`: the endpoint is gone. */
  next: 'more' | 'idle' | 'end';
  pausedReason: PauseReason | null;
  enabled: boolean;
  blockedBy: string | null;
}

/** The delivery that holds up an ordered queue. A quick first retry on the fast path is not worth telling Temporal of. */
export function blockerOf(endpoint: Endpoint, open: Iterable<OpenDelivery>): string | null {
  if (endpoint.ordered !== true) return null;
  return [...open].find((delivery) => delivery.tries > 0 && !retriesInline(endpoint, delivery))?._id ?? null;
}

/** Changes whenever what the workflow's `status` query should say may have. It is kept as `reportedStatus`. */
export const statusKey = ({ revision }: Pick<Endpoint, 'revision'>, blockedBy: string | null) =>
  `${revision}:${blockedBy ?? ''}`;

/** Whose share a report comes out of. */
export const reportLineOf = ({ account, accountDeleted }: Endpoint) => (accountDeleted ? DELETED_ACCOUNTS : account);
