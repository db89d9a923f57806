import { isUnsent } from '../model/attempt.ts';
import type { Delivery } from '../model/delivery.ts';
import type { Endpoint } from '../model/endpoint.ts';
import type { AccountKey } from '../model/ids.ts';
import { byId } from '../model/lists.ts';
import { found } from '../model/refusal.ts';
import type { Store } from '../store/store.ts';

/** A delivery and its endpoint, which may be deleted. */
export type Addressed = Delivery & { to: Endpoint };

export async function withEndpoints({ store }: { store: Store }, account: AccountKey, deliveries: Delivery[]) {
  const endpoints = await store.endpoints.withIds(account, [...new Set(deliveries.map(({ endpoint }) => endpoint))]);
  const endpointsById = byId(endpoints);
  return deliveries.map(
    (delivery): Addressed => ({ ...delivery, to: found(endpointsById.get(delivery.endpoint), 'endpoint') }),
  );
}

export const withEndpoint = async (engine: { store: Store }, delivery: Delivery) =>
  (await withEndpoints(engine, delivery.account, [delivery]))[0] as Addressed;

export const findDelivery = async (engine: { store: Store }, account: AccountKey, id: string) =>
  withEndpoint(engine, found(await engine.store.deliveries.find(account, id), 'delivery'));

export async function listDeliveries(
  engine: { store: Store },
  ...[account, selection]: Parameters<Store['deliveries']['list']>
) {
  const page = await engine.store.deliveries.list(account, selection);
  return { ...page, rows: await withEndpoints(engine, account, page.rows) };
}

/** Whether Temporal has, or had, a workflow for the delivery. One that ended before its first attempt may have none. */
export function hasWorkflow({ hasWorkflow: noted, to, tries, attempts }: Addressed): boolean {
  const last = attempts.at(-1);
  // Version 0.2.0, whose attempts have no record of their request, started one for every delivery that failed.
  const isOld = last !== undefined && last.request === undefined && !isUnsent(last);
  return noted ?? (isOld && (to.workflow_per === 'delivery' || tries > 1 || last.error !== null));
}
