import type { Account } from '../../model/account.ts';
import type { NewEvent, Receipt } from '../../model/event.ts';
import { groupBy } from '../../model/lists.ts';
import { found, Refusal } from '../../model/refusal.ts';
import { refusalFor } from '../../store/errors.ts';
import { type CatalogueDependencies, checkEvent, isStrictFor } from '../catalogue/strict.ts';
import { type AccountDependencies, createAccounts } from '../control/accounts.ts';
import type { IdempotencyKey } from '../idempotency.ts';
import type { Publisher } from './publisher.ts';

type Dependencies = AccountDependencies & CatalogueDependencies & { publisher: Publisher };

export type BulkEvent = NewEvent & { account: string };

interface Options {
  createsAccounts: boolean;
  idempotencyKey: IdempotencyKey | undefined;
  traceparent: string | undefined;
}

function asRefusal(error: unknown): Refusal {
  const refusal = refusalFor(error);
  if (!refusal) throw error;
  return refusal;
}

async function publishFor(
  parts: Dependencies,
  account: Account,
  events: BulkEvent[],
  { idempotencyKey: key, traceparent }: Options,
) {
  const isStrict = isStrictFor(parts, account);
  const refusals = isStrict ? await Promise.all(events.map((event) => checkEvent(parts, event).catch(asRefusal))) : [];
  // An event that may yet be accepted must not be overtaken.
  const passing = refusals.find((refusal) => refusal?.code === 'unavailable');
  if (passing) throw passing;
  const idempotencyKey = key && { ...key, id: account._id + key.id };
  const good = events.filter((_, index) => !refusals[index]);
  const answers =
    good.length > 0 ? await parts.publisher.publishEach(account, { events: good, idempotencyKey, traceparent }) : [];
  return events.map((_, index) => refusals[index] || (answers.shift() as Receipt | Refusal));
}

/** Publishes the events of many accounts, each account's in order. Gives each one's receipt, or why it was refused. */
export async function publishBulk(parts: Dependencies, given: (BulkEvent | Refusal)[], options: Options) {
  const byAccount = groupBy(
    given.filter((each): each is BulkEvent => !(each instanceof Refusal)),
    ({ account }) => account,
  );
  const ids = [...byAccount.keys()];
  const readAll = () => Promise.all(ids.map((id) => parts.recent.accounts.get(id)));
  let accounts = await readAll();
  const missing = ids.filter((_, index) => !accounts[index]);
  if (options.createsAccounts && missing.length > 0) accounts = await createAccounts(parts, missing).then(readAll);

  const answers = new Map<BulkEvent, Receipt | Refusal>();
  async function publishOne(events: BulkEvent[], index: number): Promise<void> {
    const publish = async () => publishFor(parts, found(accounts[index], 'account'), events, options);
    const results = await publish().catch((error) => Array(events.length).fill(asRefusal(error)));
    for (const [place, event] of events.entries()) answers.set(event, results[place]);
  }
  await Promise.all([...byAccount.values()].map(publishOne));
  return given.map((each) => (each instanceof Refusal ? each : (answers.get(each) as Receipt | Refusal)));
}
