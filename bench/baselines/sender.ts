import { createHmac } from 'node:crypto';
import { Agent, request } from 'undici';
import { TIMEOUT_SECONDS } from './settings.ts';
import type { Store } from './store.ts';

export interface Delivery {
  endpointId: string;
  eventId: string;
  body: string;
}

/** How a baseline gets deliveries from its API to its worker, durably. */
export interface Transport {
  /** For the API: gives the function that queues deliveries. */
  connect(): Promise<(deliveries: Delivery[]) => Promise<unknown>>;
  /** For the worker: resolves once it is taking them. */
  work(store: Store): Promise<unknown>;
}

const agent = new Agent({ headersTimeout: TIMEOUT_SECONDS * 1000, bodyTimeout: TIMEOUT_SECONDS * 1000 });

/** Signs, posts and logs. Throws unless the answer is a 2xx, which is how BullMQ and Temporal are told to retry. */
export async function attempt(store: Store, { endpointId, eventId, body }: Delivery, number: number): Promise<void> {
  const { url, secret } = await store.findEndpoint(endpointId);
  const startedAt = new Date();
  const timestamp = Math.floor(startedAt.getTime() / 1000);
  const bytes = Buffer.from(body);
  const signature = createHmac('sha256', secret).update(`${timestamp}.`).update(bytes).digest('hex');
  const headers = {
    'content-type': 'application/json',
    'postrider-delivery': eventId,
    'postrider-attempt': String(number),
    'postrider-signature': `t=${timestamp},v1=${signature}`,
  };
  const { status, response } = await request(url, { method: 'POST', headers, body: bytes, dispatcher: agent })
    .then(async (reply) => ({ status: reply.statusCode, response: await reply.body.text() }))
    .catch((error) => ({ status: 0, response: String(error) }));
  const durationMs = Date.now() - startedAt.getTime();
  await store.addAttempts([{ endpointId, eventId, number, startedAt, durationMs, status, response }]);
  if (status < 200 || status > 299) throw new Error(`The receiver answered ${status}.`);
}
