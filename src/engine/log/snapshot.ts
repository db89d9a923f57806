import type { Delivery } from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import { byId } from '../../model/lists.ts';
import { parkedIdOf } from '../../model/queue.ts';
import type { Store } from '../../store/store.ts';
import type { Tx } from '../../store/transaction.ts';
import type { LogRequest } from './requests.ts';

/** What a transaction read before it decides. */
export interface Snapshot {
  endpoints: Map<string, Endpoint>;
  deliveries: Map<string, Delivery>;
  /** The new deliveries that hold an event which was erased while they were being sent. */
  erased: Set<string>;
  /** The ids of the parked segments that a repeated request has stored already. */
  parked: Set<string>;
  /** For each endpoint with order per key on which a delivery may run out of tries. */
  keyed: Map<string, { acceptedAt: number; failing: Set<string> }>;
}

/** Whether the request tells of a failure with no step of the schedule left. */
function mayRunOut(request: LogRequest, { retry_schedule }: Endpoint): boolean {
  if (request.kind === 'transfer')
    return retry_schedule.length === 0 && request.deliveries.some(({ outcome }) => outcome?.error);
  const { result, delivery } = request;
  return typeof result !== 'string' && result.error !== null && delivery.step >= retry_schedule.length;
}

export async function readSnapshot(store: Store, requests: LogRequest[], tx: Tx): Promise<Snapshot> {
  const { leases, openDeliveries, events } = store;
  const endpoints = byId(await leases.withIds([...new Set(requests.map(({ endpoint }) => endpoint._id))], tx));
  const deliveryIds = requests.flatMap((request) => {
    if (request.kind === 'conclusion') return request.delivery._id;
    return request.isRepeat ? request.deliveries.map(({ delivery }) => delivery._id) : [];
  });
  const deliveries = byId(deliveryIds.length > 0 ? await openDeliveries.withIds(deliveryIds, tx) : []);

  // An erasure raises the revision, so the events need a second look only where that has moved.
  const erased = new Set<string>();
  for (const request of requests.filter((each) => each.kind === 'transfer')) {
    const { account, _id } = request.endpoint;
    const doubtful = request.deliveries
      .filter(({ attempted, endpoint }) => attempted && endpoint.revision !== endpoints.get(_id)?.revision)
      .map(({ delivery }) => delivery);
    if (doubtful.length === 0) continue;
    const heads = await events.liveHeadsWithSeqs(
      account,
      doubtful.flatMap(({ seqs }) => seqs),
      tx,
    );
    const live = new Set(heads.map(({ seq }) => seq));
    for (const delivery of doubtful) if (!delivery.seqs.every((seq) => live.has(seq))) erased.add(delivery._id);
  }

  const parkedIds = requests.flatMap((request) =>
    request.kind === 'transfer' && request.isRepeat && request.parking?.[0] ? parkedIdOf(request.parking[0]) : [],
  );
  const parked = new Set(
    byId(parkedIds.length > 0 ? await store.queue.table.withIds(parkedIds, { session: tx }) : []).keys(),
  );

  const keyed: Snapshot['keyed'] = new Map();
  for (const request of requests) {
    const endpoint = endpoints.get(request.endpoint._id);
    if (endpoint?.ordered !== 'key' || keyed.has(endpoint._id) || !mayRunOut(request, endpoint)) continue;
    const acceptedAt = await openDeliveries.acceptedAt(endpoint._id, tx);
    keyed.set(endpoint._id, { acceptedAt, failing: new Set(await openDeliveries.twoThatFailed(endpoint._id, tx)) });
  }
  return { endpoints, deliveries, erased, parked, keyed };
}
