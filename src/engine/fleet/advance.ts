import pMap from 'p-map';
import { clock } from '../../model/clock.ts';
import { type Operation, type Target, type TargetOutcome, type Work, workOf } from '../../model/operation.ts';
import { refusalFor } from '../../store/errors.ts';
import type { Engine } from '../engine.ts';
import { act } from './act.ts';

/** One call does about this much of an operation, which keeps its workflow's history short. */
const STEP_SECONDS = 10;
const MOST_IN_A_STEP = 1000;
/** Most of a change's time is the wait for it to hold in every process. When MongoDB slows down, this slows the rest. */
const AT_ONCE = 24;
const PROGRESS_EVERY_MS = 1000;
const CHECK_EVERY_MS = 30_000;

/** Storage that is away is no fault of the endpoint's, so that is thrown, and the step is taken again. */
async function outcomeOf(engine: Engine, operation: Operation, work: Work, target: Target): Promise<TargetOutcome> {
  try {
    return { status: 'done', events: await act({ ...engine, author: operation.author }, operation, work, target) };
  } catch (err) {
    const refusal = refusalFor(err);
    if (refusal?.code === 'unavailable' || refusal?.code === 'rate_limited') throw err;
    if (!refusal) engine.log.error({ err, operation_id: operation._id }, 'an operation failed on an endpoint');
    return { status: 'failed', reason: refusal?.message ?? 'Something went wrong on our side. The log has the cause.' };
  }
}

/** Acts on the operation's next endpoints, at its rate. Tells whether more may be left. */
export async function advanceOperation(engine: Engine, id: string): Promise<boolean> {
  const { store, vault, background } = engine;
  const operation = await store.operations.find(id);
  if (!operation?.sealedWith) return false;
  const work = workOf(operation.action, vault.open(operation.sealedWith));
  const limit = Math.min(Math.ceil(operation.perSecond * STEP_SECONDS), MOST_IN_A_STEP);
  const { rows, hasMore } = await store.targets.list(id, 'waiting', { limit });

  const spacingMs = 1000 / operation.perSecond;
  let nextTurnAt = performance.now();
  let notedAt = performance.now();
  let isInterrupted = false;
  function takeTurn(): Promise<boolean> {
    const waitMs = Math.max(0, nextTurnAt - performance.now());
    nextTurnAt = performance.now() + waitMs + spacingMs;
    return background.pause(waitMs);
  }
  async function noteProgress(): Promise<void> {
    notedAt = performance.now();
    await store.operations.noteProgress(id, await store.targets.progress(id));
  }
  async function take(target: Target): Promise<void> {
    if (isInterrupted) return;
    if (!(await takeTurn()) || (await store.operations.find(id))?.status !== 'running') isInterrupted = true;
    if (isInterrupted || !operation) return;
    await store.targets.end(target, await outcomeOf(engine, operation, work, target));
    if (performance.now() - notedAt > PROGRESS_EVERY_MS) await noteProgress();
  }

  await pMap(rows, take, { concurrency: AT_ONCE });
  await noteProgress();
  if (isInterrupted) return true;
  // The next step's first endpoint must not come early.
  if (hasMore) await takeTurn();
  else await store.operations.end(id, 'finished');
  return hasMore;
}

/** Starts the workflows of new operations, and any that Temporal has lost. So starting one needs MongoDB alone. */
export async function startOperationWorkflows(
  { store }: Engine,
  scheduler: { startOperation(id: string): Promise<void> },
) {
  for (const { _id } of await store.operations.dueForCheck()) {
    await scheduler.startOperation(_id);
    await store.operations.noteChecked(_id, clock.date(CHECK_EVERY_MS));
  }
}
