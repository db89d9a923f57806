import type { Account } from '../../model/account.ts';
import { clock } from '../../model/clock.ts';
import { randomHex } from '../../model/ids.ts';
import { Refusal } from '../../model/refusal.ts';
import { type Job, presentTask, type Task } from '../../model/task.ts';
import type { IdempotencyKey } from '../idempotency.ts';
import { type ChangeDependencies, commitChange } from './change.ts';
import { ERASE_CHUNK, eraseEvents } from './erase.ts';
import { replaySpan } from './replay.ts';

const TAKEN_MS = 60_000;

const takenUntil = () => clock.date(TAKEN_MS);

/** Gives how many events it dealt with, and the last seq if there are more. Taking a step twice does no harm. */
async function work(parts: ChangeDependencies, { _id, account, job, cursor }: Task) {
  if (job.kind === 'application.purge_content') {
    const { rows, hasMore } = await parts.store.events.after(account, cursor, ERASE_CHUNK, { data: false });
    const seqs = rows.map(({ seq }) => seq).filter((seq) => seq <= job.through);
    if (seqs.length > 0) await eraseEvents(parts, account, seqs);
    return { count: seqs.length, last: hasMore && seqs.length === rows.length ? seqs.at(-1) : undefined };
  }
  const { kind, endpoint, since, until } = job;
  const request = {
    since,
    until,
    cursor,
    only: kind === 'endpoint.recover' ? 'recoverable' : 'never_queued',
    dry_run: false,
  } as const;
  const { queued, last } = await replaySpan(parts, account, endpoint, request, {
    id: `${_id} ${cursor}`,
    fingerprint: '',
  });
  return { count: queued, last };
}

async function step(parts: ChangeDependencies, task: Task): Promise<Task> {
  const { store, notices } = parts;
  const fields = await work({ ...parts, author: task.author }, task).then(
    ({ count, last }): Partial<Task> => ({
      count: task.count + count,
      ...(last === undefined ? { status: 'finished', dueAt: null } : { cursor: last, dueAt: clock.date() }),
    }),
    (error): Partial<Task> => {
      if (!(error instanceof Refusal) || error.code === 'unavailable') throw error;
      return { status: 'failed', error: error.message, dueAt: null };
    },
  );
  const tellsSvix = !fields.dueAt && (await notices.doesSvixListen());
  const after = await store.transaction(async (tx) => {
    const advanced = await store.tasks.advance(task, { ...fields, updatedAt: clock.date() }, tx);
    if (advanced && tellsSvix) await notices.store(task, ['background_task.finished'], presentTask(advanced), tx);
    return advanced;
  });
  if (tellsSvix) notices.relaySoon();
  return after ?? task;
}

export async function startTask(
  parts: ChangeDependencies,
  account: Account,
  job: Job,
  idempotencyKey?: IdempotencyKey,
) {
  const task = await commitChange(parts, account._id, { onlyAdds: true, idempotencyKey }, async (change) => {
    const now = clock.date();
    const started: Task = {
      ...{ _id: `qtask_${randomHex(27)}`, account: account._id, accountId: account.id, author: parts.author },
      job,
      ...{ status: 'running', cursor: 0, count: 0, dueAt: takenUntil(), createdAt: now, updatedAt: now },
    };
    await parts.store.tasks.insert(started, change.tx);
    return started;
  });
  return step(parts, task);
}

/** Takes a step of each task in turn. */
export const finishTasks = (parts: ChangeDependencies) =>
  parts.background.inSteps(
    () => parts.store.tasks.take(takenUntil()),
    (task) => step(parts, task),
  );
