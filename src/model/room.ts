import { clock } from './clock.ts';
import { type Endpoint, isSending } from './endpoint.ts';

/** With this many deliveries waiting for a retry, first attempts go on only while the receiver accepts some. */
export const MANY_RETRYING = 1000;
/** A drain reads them all, and a resume changes them all in one transaction. */
export const MOST_RETRYING = 10_000;

export interface OpenCounts {
  /** On their first attempt. */
  first: number;
  /** Failed at least once, and unfinished. */
  later: number;
  /** Whether another first attempt is worth making although many have failed. */
  isWorthTrying?: boolean;
}

/** How much longer the receiver has asked to be left alone. */
export const askedWaitMs = ({ notBefore }: Pick<Endpoint, 'notBefore'>) =>
  Math.max(0, Number(notBefore ?? 0) - clock.now());

/** How many more deliveries may start now. */
export function roomFor(endpoint: Endpoint, { first, later, isWorthTrying }: OpenCounts): number {
  if (!isSending(endpoint) || endpoint.move || askedWaitMs(endpoint) > 0) return 0;
  if (endpoint.ordered === true) return first + later === 0 ? 1 : 0;
  return later >= (isWorthTrying ? MOST_RETRYING : MANY_RETRYING) ? 0 : Math.max(0, endpoint.max_in_flight - first);
}
