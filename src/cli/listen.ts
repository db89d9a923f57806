import { createHmac } from 'node:crypto';
import { z } from 'zod';
import { type FollowedEvent, type Postrider, PostriderError } from '../client/index.ts';
import { FORMATS, SIGNATURES, secret } from '../model/endpoint-settings.ts';
import type { LiveEvent } from '../model/event.ts';
import { Candidate, compileSubscription, subscriptionFields } from '../model/subscription.ts';
import { validate } from '../model/validate.ts';
import { makeSecret } from '../wire/secret.ts';
import { type ApiOptions, connect, serviceOf, webUrl } from './connect.ts';
import { AdvisedError, UsageError } from './failure.ts';
import { forward } from './forward.ts';
import { note, printResult } from './output.ts';

interface ListenOptions extends ApiOptions {
  forward: string;
  events?: string;
  after?: number;
  format?: string;
  signature?: string;
  secret?: string;
}

const endpointFlags = z.object({
  format: z.enum(FORMATS).default('event'),
  signature: z.enum(SIGNATURES).optional(),
  secret: secret.optional(),
  events: subscriptionFields.events.default(null),
});

/** The same on every run, so that the receiver is set up once. It does not give the key away. */
const secretOf = (key: string) => `whsec_${createHmac('sha256', key).update('postrider listen').digest('base64')}`;

/** The endpoint that the flags describe. It exists in this process only. */
function endpointOf(options: ListenOptions) {
  const { key } = serviceOf(options);
  try {
    const given = { ...options, secret: options.secret || undefined, events: options.events?.split(/\s*,\s*/) };
    const flags = validate(endpointFlags, given, 'options');
    const { format, events, signature = format === 'batch' ? 'sha256' : 'timestamped' } = flags;
    const signingKey = makeSecret(signature, signature === 'ed25519' ? undefined : (flags.secret ?? secretOf(key)));
    return { _id: 'we_listen', format, signature, wants: compileSubscription({ events, filter: null }), ...signingKey };
  } catch (error) {
    throw new UsageError(`--${(error as Error).message}`);
  }
}

async function latestId(client: Postrider): Promise<number | undefined> {
  return (await client.request('GET /v1/events', { query: { limit: 1 } })).data[0]?.seq;
}

/** As much of the event as a request shows. The feed lacks `created_at`, so that is read apart. Nothing if it is erased by then. */
async function eventOf(client: Postrider, item: FollowedEvent, signal: AbortSignal): Promise<LiveEvent | undefined> {
  const { id, seq, type, created_at, erased } = await client.request('GET /v1/events/{id}', {
    path: { id: item.event_id },
    signal,
  });
  if (erased) return undefined;
  const data = Buffer.from(item.raw);
  return { id, seq, type, createdAt: new Date(created_at), occurredAt: item.occurred_at, data } as LiveEvent;
}

export async function listen(options: ListenOptions): Promise<void> {
  const url = webUrl(options.forward, '--forward');
  const endpoint = endpointOf(options);
  // A service that is away at the start is a mistake to report. Later, it is a restart to wait for.
  const impatient = connect(options);
  const client = connect(options, { retries: Number.POSITIVE_INFINITY });
  const [{ brand }, latest] = await Promise.all([impatient.request('GET /v1/me'), latestId(impatient)]);
  const sender = { brand, endpoint, secrets: [endpoint.secret] };
  let after = options.after ?? latest;

  const stopping = new AbortController();
  const { signal } = stopping;
  for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => stopping.abort());
  const shownKey = endpoint.publicKey ?? (options.secret ? 'your secret' : endpoint.secret);
  note(`Forwarding to ${url}. Verify its ${endpoint.signature} signatures with ${shownKey}`);

  try {
    for await (const item of client.follow({ after, signal })) {
      if (await endpoint.wants(new Candidate(item.type, null))) {
        const { id, event_id, type } = item;
        const event = await eventOf(client, item, signal);
        if (event) {
          const status = await forward(url, sender, event, signal);
          printResult(options, { id, event_id, type, status_code: status }, `${id}  ${event_id}  ${type}  ${status}`);
        } else note(`${event_id} was erased, so it is not forwarded.`);
      }
      after = item.id;
    }
  } catch (error) {
    if (error instanceof PostriderError && error.code === 'gone') {
      throw new AdvisedError(error, `The feed now starts at --after ${error.resumeAfter}.`);
    }
    if (!signal.aborted) throw error;
  }
  note(`Stopped. To go on from here, add --after ${after ?? 0}`);
}
