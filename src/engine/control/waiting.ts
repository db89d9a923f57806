import type { Endpoint } from '../../model/endpoint.ts';
import { shownHealth } from '../../model/health.ts';
import { countWaiting, isAnythingWaiting } from '../queries/backlog.ts';
import type { Change } from './change.ts';

/** How many events a change is about to drop: all that wait for the endpoint, or one alert's. */
export async function countDropped(change: Change, endpoint: Endpoint, alert?: string): Promise<number> {
  // Written first, as a busy sender would otherwise abort the transaction during every count.
  await change.revise(endpoint);
  const [count = 0] = await countWaiting(change.parts, [{ endpoint, alert }], change.tx);
  return count;
}

/** Call after a remedy. With nothing left to send, no attempt would ever show whether it worked. */
export async function dismissFailuresIfIdle(change: Change, endpoint: Endpoint): Promise<Endpoint> {
  if (endpoint.pausedReason || !shownHealth(endpoint).failingSince) return endpoint;
  if (await isAnythingWaiting(change.parts, endpoint, change.tx)) return endpoint;
  return change.revise(endpoint, { failuresDismissed: true });
}
