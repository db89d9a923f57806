/** What can be asked of the delivery log's writer, and what it answers. */
import type { Delivery, Ending } from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import type { Outcome } from '../../model/outcome.ts';
import type { Queued } from '../../model/queue.ts';
import type { Leaving } from '../../store/leases.ts';

/** A delivery that was made from the head of a queue, and so far exists in memory only. */
export interface NewDelivery {
  /** As it was when the delivery was made. */
  endpoint: Endpoint;
  delivery: Delivery;
  queued: Queued[];
  /** Its request is out, so it is logged whatever has changed since. */
  attempted?: boolean;
  outcome?: Outcome | undefined;
}

/** A drain moves deliveries from its endpoint's queue to the log, lets go of its lease, or both. */
export interface Transfer {
  kind: 'transfer';
  /** With the drain's term, and the marks that it has seen. */
  endpoint: Endpoint;
  deliveries: NewDelivery[];
  /** Entries to move to segments of their own keys. */
  parking?: Queued[] | undefined;
  leaving?: Leaving | undefined;
  /** An earlier try may have committed. */
  isRepeat: boolean;
}

export interface Transferred {
  /** Each delivery as it was stored. One that was not attempted stays queued if the endpoint has changed since. */
  stored: (Delivery | undefined)[];
  /** False if the drain asked to clear a mark that it has not seen yet. */
  released: boolean;
  /** False if the endpoint has changed since the entries were read. */
  parked?: boolean;
}

/** An attempt of a stored delivery is over, or the delivery ends without one. */
export interface Conclusion {
  kind: 'conclusion';
  /** As the attempt saw it. */
  endpoint: Pick<Endpoint, '_id' | 'account' | 'epoch' | 'pausedReason'>;
  /** As it was claimed. */
  delivery: Delivery;
  result: Outcome | Ending;
  /** The charts have counted the attempt already. */
  isCounted?: boolean;
}

export type LogRequest = Transfer | Conclusion;

/** Another drain has taken the endpoint, or the endpoint is gone. */
export class LeaseLost extends Error {
  override name = 'LeaseLost';
}
