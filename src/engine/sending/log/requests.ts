/** What can be asked of the delivery log's writer. */
import type { Delivery, Ending } from '../../../model/delivery.ts';
import type { Endpoint } from '../../../model/endpoint.ts';
import type { Outcome } from '../../../model/outcome.ts';
import type { NewDelivery } from '../new-delivery.ts';

/** A delivery that the fast path sent before storing it. Without an outcome, its attempt is still under way or it needed none. */
export interface Unlogged extends Omit<NewDelivery, 'events'> {
  /** Of its event, whose data is let go once it is sent. */
  eraseAt?: Date | undefined;
  outcome?: Outcome | undefined;
  /** It counts against the bound on what a crash can repeat. */
  isCounted?: boolean;
  /** Set once it is in the log, unless its account was deleted. */
  stored?: Delivery | undefined;
}

/** An owner moves deliveries from one endpoint's queue to the log. */
export interface Transfer {
  /** The worker's id when it began to send them. */
  owner: string;
  endpoint: Pick<Endpoint, '_id' | 'account'>;
  deliveries: Unlogged[];
}

/** An attempt of a stored delivery is over, or the delivery ends without one. */
export interface Conclusion {
  /** As the attempt saw it. */
  endpoint: Pick<Endpoint, '_id' | 'account' | 'epoch' | 'pausedReason'>;
  /** As it was claimed. */
  delivery: Delivery;
  result: Outcome | Ending;
}
