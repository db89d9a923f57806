import { once } from 'node:events';
import Router from '@koa/router';
import Koa, { type Context } from 'koa';
import type { Delivery } from './sender.ts';
import type { Store, StoredEvent } from './store.ts';

interface NewEvent {
  account?: string;
  type: string;
  data: unknown;
}

async function readJson({ req }: Context) {
  const chunks: Buffer[] = [];
  await once(
    req.on('data', (chunk) => chunks.push(chunk)),
    'end',
  );
  return JSON.parse(Buffer.concat(chunks).toString());
}

/** Postrider's routes for publishing, with `Idempotency-Key` and with no validation. */
export function createApi(store: Store, enqueue: (deliveries: Delivery[]) => Promise<unknown>, apiKey: string) {
  let lastSeq = 0;

  function stamp(account: string, { type, data }: NewEvent): StoredEvent {
    const seq = ++lastSeq;
    // Rising ids keep inserts at the end of their indexes.
    const id = `evt_${String(seq).padStart(12, '0')}`;
    const createdAt = new Date();
    return { _id: id, account, seq, type, createdAt, body: JSON.stringify({ id, type, created_at: createdAt, data }) };
  }

  /** Stores first, so that whatever is sent is in the log. A unique index finds a repeat within that same write. */
  async function publish(context: Context, given: NewEvent[]) {
    const [account, key] = [context.get('postrider-account'), context.get('idempotency-key')];
    const accounts = [...new Set(given.map((event) => event.account ?? account))];
    const endpoints = new Map(
      await Promise.all(accounts.map(async (each) => [each, await store.endpointsOf(each)] as const)),
    );
    const events = given.map((event, index) => ({
      ...stamp(event.account ?? account, event),
      ...(key && { key: `${account} ${key} ${index}` }),
    }));
    const repeats = await store.addEvents(events);
    const deliveries = events
      .filter((event) => !repeats.has(event))
      .flatMap(({ _id: eventId, account: owner, type, body }) =>
        (endpoints.get(owner) ?? [])
          .filter((each) => each.events.includes(type))
          .map(({ _id }) => ({ endpointId: _id, eventId, body })),
      );
    await enqueue(deliveries);
    const firsts = events.map((event) => (repeats.has(event) ? store.findEvent({ key: event.key }) : event));
    context.status = 202;
    return (await Promise.all(firsts)).map(({ _id, seq, type, createdAt }) => ({
      id: _id,
      seq,
      type,
      created_at: createdAt,
    }));
  }

  const router = new Router()
    .post('/v1/events', async (context) => {
      [context.body] = await publish(context, [await readJson(context)]);
    })
    .post(['/v1/events/batch', '/v1/events/bulk'], async (context) => {
      context.body = { data: await publish(context, (await readJson(context)).events) };
    })
    .get('/readyz', (context) => {
      context.body = {};
    });

  return new Koa()
    .use((context, next) => (context.get('authorization') === `Bearer ${apiKey}` ? next() : context.throw(401)))
    .use(router.routes());
}
