import { arrivalsByEvent } from '../checker/arrivals.ts';
import type { Lane } from './lane.ts';
import type { SteadyLoad } from './steady-load.ts';

/** How soon every endpoint must move again after its worker has died or frozen. */
export const STALL_LIMIT_MS = 15_000;

/**
 * Publishes an event for every endpoint and waits for it. Gives the longest that any went without an event that was
 * new to it, from `since` until that one came. So neither a repeat nor a backlog's length affects the figure.
 */
export async function longestStall({ tenant }: SteadyLoad, since: number): Promise<number> {
  const events = await tenant.publish('rare');

  async function stallOf(lane: Lane): Promise<number> {
    await lane.receives(events);
    const byEvent = arrivalsByEvent(lane.arrivals);
    const until = Number(byEvent.get(String(events[0]?.id))?.[0]?.at);
    const times = [...byEvent.values()].map(([first]) => Number(first?.at)).filter((at) => at > since && at <= until);
    return Math.max(0, ...times.map((at, index) => at - (times[index - 1] ?? since)));
  }
  return Math.max(...(await Promise.all(tenant.lanes.map(stallOf))));
}
