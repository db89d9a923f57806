import { newAuditEntry } from '../../model/audit.ts';
import { clock } from '../../model/clock.ts';
import type { ChangeDependencies } from './change.ts';

/** Stops or starts all sending. Events keep queueing, and no retry step is used. It holds in every process once this resolves. */
export async function setSendingPaused(
  { store, freshness, author }: Pick<ChangeDependencies, 'store' | 'freshness' | 'author'>,
  paused: boolean,
) {
  await store.transaction(async (tx) => {
    if (!(await store.installations.switchSending(paused ? clock.date() : null, tx))) return;
    const action = paused ? 'sending.paused' : 'sending.resumed';
    await store.audit.insert(newAuditEntry(author, null, { action, objectId: 'sending' }), tx);
  });
  await freshness.settle();
}
