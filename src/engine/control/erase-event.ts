import { ended } from '../../model/delivery.ts';
import type { AccountKey } from '../../model/ids.ts';
import { found } from '../../model/refusal.ts';
import type { ChangeDependencies } from './change.ts';
import { commitChange } from './change.ts';

/** Erases an event's data, its text and the responses to it. Where it is still queued, the drain logs it skipped. */
export const eraseEvent = (parts: ChangeDependencies, account: AccountKey, id: string) =>
  commitChange(parts, account, { writesEveryEndpoint: true }, async (change) => {
    const { events, deliveries, endpoints } = parts.store;
    const { tx } = change;
    const { seq } = found(await events.find(account, id, tx), 'event');
    await events.erase(account, seq, tx);
    await deliveries.eraseResponses(account, seq, tx);
    await endpoints.reviseAll(account, tx);

    for (const delivery of await deliveries.withSeqs(account, [seq], { open: true }, tx)) {
      if ((await events.liveHeadsWithSeqs(account, delivery.seqs, tx)).length > 0) continue;
      await deliveries.changeOne(account, delivery._id, ended('event_erased', new Date()), tx);
      const endpoint = await endpoints.find(account, delivery.endpoint, tx);
      if (endpoint) await change.revise(endpoint);
    }
  });
