import { clock } from '../../model/clock.ts';
import type { ChangeDependencies } from './change.ts';

/** Stops or starts all sending. Events keep queueing, and no retry step is used. It holds in every process once this resolves. */
export async function setSendingPaused(
  { store, freshness }: Pick<ChangeDependencies, 'store' | 'freshness'>,
  paused: boolean,
) {
  const since = await store.installations.sendingPausedAt();
  await store.installations.change({ sendingPausedAt: paused ? (since ?? clock.date()) : null });
  await freshness.settle();
}
