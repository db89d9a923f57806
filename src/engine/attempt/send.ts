import { setTimeout as sleep } from 'node:timers/promises';
import type { Endpoint } from '../../model/endpoint.ts';
import type { Outcome } from '../../model/outcome.ts';
import type { Message } from '../../wire/render.ts';
import type { Engine } from '../engine.ts';
import { signAndPost } from '../sign-and-post.ts';

export const MOST_PACING_MS = 2000;
const STALE_READS_BEFORE_SLOW = 3;

/**
 * Starts an attempt, unless the endpoint has changed since the caller prepared it. No `await` stands between the
 * last look at the endpoint and the signing, so a process that was frozen sends nothing on old knowledge.
 */
export async function sendUnlessChanged(
  engine: Engine,
  prepared: Endpoint,
  message: Message,
  { needsLease = false } = {},
): Promise<{ outcome: Promise<Outcome> } | undefined> {
  const { recent, freshness, meter, traffic } = engine;
  let current = recent.endpoints.peek(prepared._id);
  for (let reads = 0; !current; reads++) {
    if (reads >= STALE_READS_BEFORE_SLOW) await freshness.declareSlow();
    if (!(await recent.endpoints.read(prepared._id))) return undefined;
    current = recent.endpoints.peek(prepared._id);
  }
  if (current.revision > prepared.revision || (needsLease && current.term > prepared.term)) return undefined;

  const outcome = signAndPost(engine, prepared, message).then((result) => {
    meter.attempted(prepared, message.events, result);
    traffic.noteDuration(prepared._id, result.durationMs);
    return result;
  });
  return { outcome };
}

/** Waits for the endpoint's next slot under its rate limit. False if the near slots are all taken. */
export async function pace({ store }: Engine, endpoint: Endpoint): Promise<boolean> {
  if (endpoint.rate_limit === null) return true;
  const wait = await store.slots.take(endpoint, 1000 / endpoint.rate_limit, MOST_PACING_MS);
  if (wait > MOST_PACING_MS) return false;
  if (wait > 0) await sleep(wait);
  return true;
}
