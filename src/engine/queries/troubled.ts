import { type Trouble, type TroubleFields, troubleOf } from '../../model/condition.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import type { AccountKey } from '../../model/ids.ts';
import type { EndpointSelection } from '../../store/endpoints.ts';
import type { Store } from '../../store/store.ts';

export type Troubled = Pick<Endpoint, '_id' | 'account' | 'accountId' | 'kind'> & Trouble;

/**
 * Every endpoint that needs attention, alerts' addresses too, in one account or in all. It counts no backlog, so its cost
 * grows only with the number of such endpoints.
 */
export async function findTroubled({ store }: { store: Store }, scope: AccountKey | 'all'): Promise<Troubled[]> {
  const withFailed = new Set(await store.deliveries.endpointsWithFailed(scope));
  const suspects = await store.endpoints.suspects(scope, [...withFailed]);
  const judged = (endpoint: TroubleFields & { _id: string }, isAnythingWaiting: boolean) =>
    troubleOf(endpoint, { isAnythingWaiting, hasFailed: withFailed.has(endpoint._id) });

  // For the few whose failed deliveries are gone, it depends on whether anything else waits.
  const unclear = suspects.filter((each) => judged(each, true).isFailing !== judged(each, false).isFailing);
  const ids = unclear.map(({ _id }) => _id);
  const lastHeads = ids.length > 0 ? await store.queue.acrossAccounts.lastHeads(ids) : undefined;
  const open = new Set(ids.length > 0 ? (await store.deliveries.unfinished(ids)).map(({ _id }) => _id) : []);

  return suspects.flatMap((endpoint) => {
    const { _id, account, accountId, kind, skipThrough } = endpoint;
    const trouble = judged(endpoint, open.has(_id) || (lastHeads?.get(_id) ?? 0) > skipThrough);
    return trouble.needsAttention ? { _id, account, accountId, kind, ...trouble } : [];
  });
}

interface Selection extends Omit<EndpointSelection, 'among' | 'except'> {
  needsAttention?: boolean | undefined;
  failing?: boolean | undefined;
}

export async function listEndpoints(
  { store }: { store: Store },
  scope: AccountKey | 'all',
  { needsAttention, failing, ...given }: Selection,
) {
  const selection: EndpointSelection = given;
  if (needsAttention !== undefined || failing !== undefined) {
    const troubled = await findTroubled({ store }, scope);
    const fits = ({ isFailing }: Trouble) => needsAttention !== false && (failing ?? isFailing) === isFailing;
    const idsOf = (some: Troubled[]) => some.map(({ _id }) => _id);
    if (needsAttention || failing) selection.among = idsOf(troubled.filter(fits));
    else selection.except = idsOf(troubled.filter((each) => !fits(each)));
  }
  return scope === 'all' ? store.endpoints.acrossAccounts.list(selection) : store.endpoints.list(scope, selection);
}
