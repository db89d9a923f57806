import { type Account, accountId } from '../../model/account.ts';
import type { NewEvent } from '../../model/event.ts';
import type { AccountKey } from '../../model/ids.ts';
import { byId, groupBy } from '../../model/lists.ts';
import { found, Refusal } from '../../model/refusal.ts';
import { refusalFor } from '../../store/errors.ts';
import { type AccountDependencies, createAccounts } from '../control/accounts.ts';
import { firstResponse, type IdempotencyKey, NO_ACCOUNT, newStoredResponse, openResponse } from '../idempotency.ts';
import type { Answer } from './call.ts';
import { type CheckedDependencies, refusalsOf } from './checked.ts';

type Dependencies = AccountDependencies & CheckedDependencies;

/** `account` is an id or a uid. */
export type BulkEvent = NewEvent & { account: string };

interface Options {
  createsAccounts: boolean;
  /** The one account that the caller's key may publish to. */
  only: AccountKey | undefined;
  idempotencyKey: IdempotencyKey | undefined;
  traceparent: string | undefined;
}

/** For each name in turn, its account. */
type Resolved = (Account | undefined)[];

function asRefusal(error: unknown): Refusal {
  const refusal = refusalFor(error);
  if (!refusal) throw error;
  return refusal;
}

async function resolveNow(parts: Dependencies, names: string[], { createsAccounts, only }: Options): Promise<Resolved> {
  const readAll = () => Promise.all(names.map((name) => parts.recent.accounts.get(name)));
  const accounts = await readAll();
  const missing = names.filter((name, index) => !accounts[index] && accountId.safeParse(name).success);
  if (createsAccounts && missing.length > 0) return createAccounts(parts, missing).then(readAll);
  return accounts.map((account) => (!only || account?._id === only ? account : undefined));
}

/**
 * Under an `Idempotency-Key`, the first call notes its body's fingerprint and whom each name meant before it stores
 * anything. So another body is refused whole, and a repeat goes to the same accounts whatever has been renamed since.
 */
async function resolve(parts: Dependencies, names: string[], options: Options) {
  const { store } = parts;
  const { idempotencyKey: given, only = NO_ACCOUNT } = options;
  if (!given) return { accounts: await resolveNow(parts, names, options), isRepeat: false };
  const key = { ...given, id: `${given.id} ${only}` };
  let keys = await firstResponse<(AccountKey | null)[]>(parts, only, key);
  if (!keys) {
    const accounts = await resolveNow(parts, names, options);
    const response = newStoredResponse(
      parts,
      only,
      key,
      accounts.map((account) => account?._id ?? null),
    );
    const raced = await store.responses.addUnlessAnswered(response);
    if (!raced) return { accounts, isRepeat: false };
    keys = openResponse<(AccountKey | null)[]>(parts, raced, key);
  }
  const accounts = byId(await store.accounts.table.withIds(keys.filter((each) => each !== null)));
  return { accounts: keys.map((each) => accounts.get(each ?? '')), isRepeat: true };
}

/** Publishes the events of many accounts, each account's in order. Gives each one's receipt, or why it was refused. */
export async function publishBulk(parts: Dependencies, given: (BulkEvent | Refusal)[], options: Options) {
  const { idempotencyKey: key, traceparent } = options;
  const valid = given.filter((each): each is BulkEvent => !(each instanceof Refusal));
  const names = [...new Set(valid.map(({ account }) => account))];
  const { accounts, isRepeat } = await resolve(parts, names, options);
  const byName = new Map(names.map((name, index) => [name, accounts[index]]));

  async function publishFor(events: BulkEvent[]): Promise<Answer[]> {
    const account = found(byName.get(events[0]?.account ?? ''), 'account');
    const idempotencyKey = key && { ...key, id: account._id + key.id };
    const refusals = await refusalsOf(parts, account, events, false);
    return parts.publisher.publishEach(account, { events, refusals, idempotencyKey, isRepeat, traceparent });
  }

  const answers = new Map<BulkEvent, Answer | undefined>();
  // By account and not by name, since an id and a uid may name the same one.
  const groups = [...groupBy(valid, ({ account }) => byName.get(account)?._id).values()];
  const publishing = groups.map(async (events) => {
    const results = await publishFor(events).catch((error) => Array(events.length).fill(asRefusal(error)));
    for (const [place, event] of events.entries()) answers.set(event, results[place]);
  });
  await Promise.all(publishing);
  return given.map((each) => (each instanceof Refusal ? each : (answers.get(each) as Answer)));
}
