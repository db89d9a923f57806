import { clock } from '../../model/clock.ts';
import { ended, readAttemptId } from '../../model/delivery.ts';
import { type AccountKey, randomHex } from '../../model/ids.ts';
import { groupBy } from '../../model/lists.ts';
import { found, ignoreNotFound } from '../../model/refusal.ts';
import type { Erasure } from '../../store/erasures.ts';
import { type Change, type ChangeDependencies, commitChange } from './change.ts';

export const ERASE_CHUNK = 100;
const TAKEN_MS = 15_000;
const LINGER_MS = 3000;

/** Erases the events' data and text, and the responses to them. Where one is still queued, the drain logs it skipped. */
async function eraseSeqs(change: Change, seqs: number[], tag?: string): Promise<void> {
  const { events, deliveries, endpoints } = change.parts.store;
  const { tx } = change;
  const account = change.account._id;
  await events.erase(account, seqs, tag, tx);
  await deliveries.eraseResponses(account, seqs, tag, tx);

  const open = await deliveries.withSeqs(account, seqs, { open: true }, tx);
  if (open.length === 0) return;
  const heads = await events.liveHeadsWithSeqs(account, [...new Set(open.flatMap((delivery) => delivery.seqs))], tx);
  const live = new Set(heads.map(({ seq }) => seq));
  const emptied = open.filter((delivery) => !delivery.seqs.some((seq) => live.has(seq)));
  await deliveries.changeMany(
    emptied.map(({ _id }) => _id),
    ended('event_erased', clock.date()),
    tx,
  );
  for (const id of new Set(emptied.map(({ endpoint }) => endpoint))) {
    const endpoint = await endpoints.find(account, id, tx);
    if (endpoint) await change.revise(endpoint);
  }
}

export const eraseEvent = (parts: ChangeDependencies, account: AccountKey, id: string) =>
  commitChange(parts, account, { writesEveryEndpoint: true }, async (change) => {
    const { seq } = found(await parts.store.events.find(account, id, change.tx), 'event');
    await parts.store.endpoints.reviseAll(account, change.tx);
    await eraseSeqs(change, [seq]);
    await change.record({ action: 'event.erased', objectId: id });
  });

/** For a chunk of events at a time. */
export const eraseEvents = (parts: ChangeDependencies, account: AccountKey, seqs: number[]) =>
  commitChange(parts, account, { writesEveryEndpoint: true }, async (change) => {
    await parts.store.endpoints.reviseAll(account, change.tx);
    await eraseSeqs(change, seqs);
    await change.record({ action: 'events.erased', objectId: change.account.id, new: { events: seqs.length } });
  });

/** Erases the events that were published with a shorter time than retention's. */
export async function eraseDueEvents(parts: ChangeDependencies, now = clock.date()): Promise<void> {
  const { store, background } = parts;
  for (let isFull = true; isFull && !background.stopping.aborted; ) {
    const startedAt = performance.now();
    const due = await store.events.acrossAccounts.dueForErasing(now, ERASE_CHUNK);
    isFull = due.length === ERASE_CHUNK;
    for (const [account, events] of groupBy(due, (event) => event.account)) {
      const seqs = events.map(({ seq }) => seq);
      // A deleted account's events are about to go anyway.
      await eraseEvents(parts, account, seqs).catch((error) => {
        isFull = false;
        ignoreNotFound(error);
      });
    }
    if (isFull) await background.pause(performance.now() - startedAt);
  }
}

export const eraseResponse = (parts: ChangeDependencies, account: AccountKey, attemptId: string) =>
  commitChange(parts, account, { onlyAdds: true }, async (change) => {
    const { deliveryId, number } = readAttemptId(attemptId);
    found(await parts.store.deliveries.eraseResponse(account, deliveryId, number, change.tx), 'attempt');
    await change.record({ action: 'attempt.erased', objectId: attemptId });
  });

/** Tells whether that was the last of them. */
async function eraseChunk(change: Change, { tag, through }: Pick<Erasure, 'tag' | 'through'>): Promise<boolean> {
  const seqs = await change.parts.store.events.seqsWithTag(change.account._id, tag, through, ERASE_CHUNK, change.tx);
  if (seqs.length > 0) await eraseSeqs(change, seqs, tag);
  return seqs.length < ERASE_CHUNK;
}

/** Erases the account's events with this tag, and the tag. Past the first few, `finishErasures` rewrites them. */
export async function eraseTag(parts: ChangeDependencies, account: AccountKey, tag: string, dryRun: boolean) {
  const { accounts, events, endpoints, erasures } = parts.store;
  const { lastSeq: through } = found(await accounts.find(account), 'account');
  // Counted first, so that a great many do not keep the account locked.
  const erased = await events.countWithTag(account, tag, through);
  if (dryRun) return { erased };
  await commitChange(parts, account, { writesEveryEndpoint: true }, async (change) => {
    await endpoints.reviseAll(account, change.tx);
    const erasure = { _id: randomHex(24), account, tag, through, dueAt: clock.date() };
    if (!(await eraseChunk(change, erasure))) await erasures.insert(erasure, change.tx);
    // Without the tag, which may be just what has to be forgotten.
    await change.record({ action: 'tag.erased', objectId: change.account.id, new: { events: erased } });
  });
  return { erased };
}

async function continueErasure(parts: ChangeDependencies, erasure: Erasure): Promise<unknown> {
  const { erasures } = parts.store;
  if (erasure.isDone) return erasures.remove(erasure._id);
  const rewrite = (change: Change) => eraseChunk(change, erasure);
  const isLast = await commitChange(parts, erasure.account, { onlyAdds: true }, rewrite).catch(ignoreNotFound);
  if (isLast === undefined) return erasures.remove(erasure._id);
  return erasures.change(
    erasure._id,
    isLast ? { isDone: true, dueAt: clock.date(LINGER_MS) } : { dueAt: clock.date() },
  );
}

/** Rewrites a chunk at a time, of each erasure in turn. */
export const finishErasures = (parts: ChangeDependencies) =>
  parts.background.inSteps(
    () => parts.store.erasures.take(clock.date(TAKEN_MS)),
    (erasure) => continueErasure(parts, erasure),
  );
