import type { Account } from '../../model/account.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import type { AccountKey } from '../../model/ids.ts';
import { orLate } from '../../model/or-late.ts';
import { found } from '../../model/refusal.ts';
import type { Tx } from '../../store/transaction.ts';
import { LeaseLost, Ledger } from '../drain/ledger.ts';
import { writeOffChunk } from '../drain/write-off.ts';
import type { Engine } from '../engine.ts';
import { firstAnswer, newAnswer, type Once } from '../once.ts';
import { wakeOverdueDeliveries } from '../upkeep/sweep.ts';

const START_PATIENCE_MS = 1000;

/** One transaction on an account's endpoints, and what must follow its commit. */
export class Change {
  readonly revised = new Map<string, Endpoint>();
  readonly created: Endpoint[] = [];

  constructor(
    readonly engine: Engine,
    readonly account: Account,
    readonly tx: Tx,
    /** The endpoints that this try, or an earlier one, set out to revise. */
    private readonly wanted: Set<string>,
  ) {}

  async endpoint(id: string): Promise<Endpoint> {
    return found(await this.engine.store.endpoints.find(this.account._id, id, this.tx), 'endpoint');
  }

  async revise(endpoint: Endpoint, fields: Partial<Endpoint> = {}): Promise<Endpoint> {
    this.wanted.add(endpoint._id);
    const revised = await this.engine.store.endpoints.revise(endpoint, fields, this.tx);
    this.revised.set(revised._id, revised);
    return revised;
  }
}

interface Options {
  /** It may change who gets which event. */
  reroutes?: boolean;
  /** It only adds, so no sender can be acting on what it replaced, and the reply need not wait. */
  onlyAdds?: boolean;
  writesEveryEndpoint?: boolean;
  once?: Once | undefined;
}

/** Commits a change, ordered against the account's publishes. It holds in every process once this resolves. */
export async function change<T>(
  engine: Engine,
  account: AccountKey,
  options: Options,
  work: (change: Change) => Promise<T>,
) {
  const { store, accountTurns } = engine;
  const { once, writesEveryEndpoint } = options;
  const wanted = new Set<string>();
  const { made, result } = await accountTurns.take(account, () =>
    store.transaction(async (tx) => {
      // A busy drain writes its endpoint all the time, and beats any transaction that does not write it first.
      // The account goes in the same round trip, as a busy publisher would do the same to a later write.
      if (writesEveryEndpoint || wanted.size > 0) {
        const endpoints = store.endpoints.locking(account, writesEveryEndpoint ? undefined : [...wanted]);
        await store.writeAll([endpoints, store.accounts.locking(account)], tx);
      }
      const locked = found(await store.accounts.lock(account, tx, options.reroutes), 'account');
      const made = new Change(engine, locked, tx, wanted);
      const first = await firstAnswer<T>(engine, account, once, tx);
      if (first !== undefined) return { made, result: first };
      const result = await work(made);
      if (once) await store.answers.insert(newAnswer(engine, account, once, result), tx);
      return { made, result };
    }),
  );
  wakeRevised(made);
  await Promise.all([startWorkflows(made), options.onlyAdds || engine.freshness.settle()]);
  return result;
}

/** Waited for briefly, so that a new endpoint can be signalled from the reply on. If it fails, its mark stands. */
async function startWorkflows({ engine: { store, scheduler, background }, created, revised }: Change): Promise<void> {
  for (const endpoint of created.filter(({ _id }) => !revised.has(_id))) {
    const started = scheduler.startEndpoint(endpoint);
    background.run(
      "starting an endpoint's workflow",
      started.then(() => store.leases.clearMark(endpoint, false)),
    );
    await orLate(
      started.catch(() => {}),
      START_PATIENCE_MS,
    );
  }
}

/** Hints only: each stands behind a mark that the transaction wrote. */
function wakeRevised({ engine, revised }: Change): void {
  const { background, recent, waker, notices } = engine;
  if (revised.size === 0) return;
  for (const endpoint of revised.values()) {
    recent.endpoints.forget(endpoint._id);
    waker.wake(endpoint._id);
    // So that a short backlog gets into the log even while Temporal is away.
    if (!endpoint.held)
      background.run('writing off', writeOffChunk(engine, endpoint, new Ledger(engine)).catch(ignoreLeaseLost));
  }
  background.run('waking deliveries', wakeOverdueDeliveries(engine));
  background.run('relaying notices', notices.relay());
}

function ignoreLeaseLost(error: unknown): void {
  if (!(error instanceof LeaseLost)) throw error;
}
