import { type Audience, FAST } from '../contenders/audience.ts';
import { act, isDrained } from '../contenders/postrider.ts';
import { type Rig, report } from '../rig.ts';
import { until } from '../support/clock.ts';
import { range } from '../support/lists.ts';

const PER_CALL = 1000;
/** Every event is delivered in a batch. One in this many is also delivered alone, which takes most of the time. */
const ALONE_EVERY = 4;
const COMMON_TYPE = 'history.common';
export const LOGGED_TYPE = 'history.logged';

/** Fills the audience's account, through the API, with small events and the log of their delivery. */
export async function addHistory(rig: Rig, audience: Audience, events: number) {
  report(`  storing a history of ${events} events`);
  const { api } = audience.contender;
  const account = `${audience.accountPrefix}-0`;
  async function addEndpoint(name: string, settings: object) {
    const body = { url: rig.receiver.urlAnswering(200, name), ...FAST, ...settings };
    const { id } = await api.call<{ id: string }>('POST', '/v1/webhook_endpoints', { account, body });
    return { account, id, path: '', type: '' };
  }
  const batched = await addEndpoint('batched', { events: ['history.*'], format: 'batch' });
  const logged = await addEndpoint('logged', { events: [LOGGED_TYPE], ordered: false });

  for (let stored = 0; stored < events; stored += PER_CALL) {
    const batch = range(Math.min(PER_CALL, events - stored)).map((index) => ({
      type: index % ALONE_EVERY === 0 ? LOGGED_TYPE : COMMON_TYPE,
      data: { order: stored + index },
      ...(index % ALONE_EVERY === 0 && {
        tags: [`order:${stored + index}`],
        idempotency_key: `order-${stored + index}`,
      }),
    }));
    await api.call('POST', '/v1/events/batch', { account, body: { events: batch } });
  }
  const endpoints = [batched, logged];
  await until('the history is logged', () => isDrained(api, endpoints));
  await act(api, 'pause', endpoints);
  return { account, batched, logged };
}
