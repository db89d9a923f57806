/** What a transaction on the log must know before it decides. For the usual success, that takes no read. */
import { type Delivery, isOpen } from '../../../model/delivery.ts';
import type { Endpoint } from '../../../model/endpoint.ts';
import { isDueForErasing } from '../../../model/event.ts';
import { byId } from '../../../model/lists.ts';
import type { Store } from '../../../store/store.ts';
import type { Tx } from '../../../store/transaction.ts';
import type { Conclusion, Transfer, Unlogged } from './requests.ts';

/** With order per key, this many failing keys are no coincidence. */
export const MANY_KEYS = 3;

export interface Snapshot {
  endpoints: Map<string, Endpoint>;
  deliveries: Map<string, Delivery>;
  /** The new deliveries that hold an event which was erased while they were being sent, with what is left of it. */
  erased: Map<string, Pick<Delivery, 'tags' | 'orderingKey'>>;
  /** For each endpoint with order per key on which a delivery may run out of tries. `failing` tells when each last failed. */
  keyed: Map<string, { acceptedAt: number; failing: Map<string, number> }>;
}

/** Whether it is over, and did not fail. */
export const wentWell = ({ outcome, delivery }: Unlogged) => (outcome ? !outcome.error : !isOpen(delivery));

/** Whether the transfer changes nothing about its endpoint, and no erasure can have come since it was signed. */
export const isPlain = ({ deliveries }: Transfer, latest: Endpoint | undefined) =>
  latest?.failingSince === null &&
  deliveries.every((each) => wentWell(each) && each.endpoint.revision === latest.revision && !isDueForErasing(each));

async function readKeyed(store: Store, endpoints: (Endpoint | undefined)[], tx: Tx): Promise<Snapshot['keyed']> {
  const keyed: Snapshot['keyed'] = new Map();
  for (const endpoint of endpoints) {
    if (endpoint?.ordered !== 'key' || keyed.has(endpoint._id)) continue;
    const acceptedAt = await store.openDeliveries.acceptedAt(endpoint._id, tx);
    const failing = await store.openDeliveries.someThatFailed(endpoint._id, MANY_KEYS, tx);
    keyed.set(endpoint._id, { acceptedAt, failing: new Map(failing.map(({ _id, failedAt }) => [_id, failedAt])) });
  }
  return keyed;
}

const readEndpoints = async (store: Store, requests: (Transfer | Conclusion)[], tx: Tx) =>
  byId(
    requests.length > 0
      ? await store.endpoints.acrossAccounts.withIds(
          requests.map(({ endpoint }) => endpoint._id),
          tx,
        )
      : [],
  );

/** For transfers that are not plain. */
export async function readForTransfers(store: Store, transfers: Transfer[], tx: Tx): Promise<Snapshot> {
  const endpoints = await readEndpoints(store, transfers, tx);
  const erased: Snapshot['erased'] = new Map();
  for (const { endpoint, deliveries } of transfers) {
    // An erasure raises the revision, so the events need a second look only where that has moved.
    const revision = endpoints.get(endpoint._id)?.revision;
    const doubtful = deliveries.filter((each) => each.endpoint.revision !== revision || isDueForErasing(each));
    if (doubtful.length === 0) continue;
    const seqs = doubtful.flatMap(({ delivery }) => delivery.seqs);
    const live = new Set((await store.events.liveHeadsWithSeqs(endpoint.account, seqs, tx)).map(({ seq }) => seq));
    const gone = seqs.filter((seq) => !live.has(seq));
    const heads = gone.length > 0 ? await store.events.headsWithSeqs(endpoint.account, gone, tx) : [];
    for (const { delivery } of doubtful) {
      const { tags, orderingKey } = heads.find(({ seq }) => seq === delivery.seqs[0]) ?? {};
      if (!delivery.seqs.every((seq) => live.has(seq))) erased.set(delivery._id, { tags, orderingKey });
    }
  }
  const mayRunOut = transfers
    .filter(({ deliveries }) => deliveries.some(({ outcome }) => outcome?.error))
    .map(({ endpoint }) => endpoints.get(endpoint._id))
    .filter((endpoint) => endpoint?.retry_schedule.length === 0);
  return { endpoints, erased, deliveries: new Map(), keyed: await readKeyed(store, mayRunOut, tx) };
}

export async function readForConclusions(store: Store, conclusions: Conclusion[], tx: Tx): Promise<Snapshot> {
  const endpoints = await readEndpoints(store, conclusions, tx);
  const deliveries = byId(
    await store.openDeliveries.withIds(
      conclusions.map(({ delivery }) => delivery._id),
      tx,
    ),
  );
  const mayRunOut = conclusions.flatMap(({ result, delivery }) => {
    const endpoint = endpoints.get(delivery.endpoint);
    const hasFailed = typeof result !== 'string' && result.error !== null;
    return hasFailed && delivery.step >= Number(endpoint?.retry_schedule.length) ? [endpoint] : [];
  });
  return { endpoints, deliveries, erased: new Map(), keyed: await readKeyed(store, mayRunOut, tx) };
}
