import { type Endpoint, shownHealth } from '../../model/endpoint.ts';
import { countWaiting, isAnythingWaiting } from '../backlog.ts';
import type { Change } from './change.ts';

/** How many events a change is about to drop: all that wait for the endpoint, or one alert's. */
export async function countDropped(made: Change, endpoint: Endpoint, alert?: string): Promise<number> {
  // Written first, as a busy sender would otherwise abort the transaction during every count.
  await made.revise(endpoint);
  const [count = 0] = await countWaiting(made.engine, [{ endpoint, alert }], made.tx);
  return count;
}

/** Call after a remedy. With nothing left to send, no attempt would ever show whether it worked. */
export async function dismissFailuresIfIdle(made: Change, endpoint: Endpoint): Promise<Endpoint> {
  if (endpoint.pausedReason || !shownHealth(endpoint).failingSince) return endpoint;
  if (await isAnythingWaiting(made.engine, endpoint, made.tx)) return endpoint;
  return made.revise(endpoint, { failuresDismissed: true });
}
