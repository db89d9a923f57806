import type { EndpointRef } from '../model/endpoint.ts';
import type { Mail } from '../model/mail.ts';
import type { Standing } from '../model/standing.ts';
import type { DeliveryRef } from '../store/open-deliveries.ts';

export interface DeliveryStart {
  /** The workflow's first activity will most likely be over in a moment, so it may be a local one. */
  localActivity: boolean;
  timeoutSeconds: number;
}

/** All that the engine needs of Temporal. Every call is safe to repeat. */
export interface Scheduler {
  /** Starts the endpoint's workflow, asleep. */
  startEndpoint(endpoint: EndpointRef): Promise<void>;
  /** Has the endpoint's workflow take a turn, and tells how that went. It starts the workflow if need be. */
  wakeEndpoint(endpoint: EndpointRef): Promise<Standing | undefined>;
  startDelivery(delivery: DeliveryRef, start: DeliveryStart): Promise<void>;
  /** Has the delivery's workflow look at it now, starting the workflow if need be. */
  wakeDelivery(delivery: DeliveryRef): Promise<void>;
  startMail(mail: Pick<Mail, '_id' | 'account'>): Promise<void>;
}
