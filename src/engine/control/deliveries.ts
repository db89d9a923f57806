import { type Delivery, ended, isOpen } from '../../model/delivery.ts';
import type { AccountKey } from '../../model/ids.ts';
import { conflict, found } from '../../model/refusal.ts';
import type { Engine } from '../engine.ts';
import { type Change, change } from './change.ts';
import { requireSending } from './retries.ts';
import { dismissFailuresIfIdle } from './waiting.ts';

/** Finds a delivery that is in a state which the action accepts, and its endpoint. */
export async function deliveryFor(made: Change, id: string, accepts: (delivery: Delivery) => boolean, rule: string) {
  const { deliveries, endpoints } = made.engine.store;
  const delivery = found(await deliveries.find(made.account._id, id, made.tx), 'delivery');
  if (!accepts(delivery)) throw conflict(`This delivery is ${delivery.status}. ${rule}`);
  const endpoint = await endpoints.find(made.account._id, delivery.endpoint, made.tx);
  if (!endpoint) throw conflict("This delivery's endpoint was deleted.");
  return { delivery, endpoint };
}

export const retryDelivery = (engine: Engine, account: AccountKey, id: string) =>
  change(engine, account, { onlyAdds: true }, async (made) => {
    const isRetrying = ({ status }: Delivery) => status === 'retrying';
    const { delivery, endpoint } = await deliveryFor(made, id, isRetrying, 'Only a retrying one can be tried now.');
    await made.revise(requireSending(endpoint));
    const dueNow = { status: 'pending', nextAttemptAt: new Date(), scheduledAt: delivery.nextAttemptAt } as const;
    return found(await engine.store.deliveries.changeOne(account, id, dueNow, made.tx), 'delivery');
  });

export const skipDelivery = (engine: Engine, account: AccountKey, id: string) =>
  change(engine, account, {}, async (made) => {
    const { endpoint } = await deliveryFor(made, id, isOpen, 'Only an unfinished one can be skipped.');
    await made.revise(endpoint);
    const skipped = await engine.store.deliveries.changeOne(account, id, ended('skip', new Date()), made.tx);
    await dismissFailuresIfIdle(made, endpoint);
    return found(skipped, 'delivery');
  });
