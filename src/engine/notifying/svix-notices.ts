/** Notices in the form of Svix's operational webhooks. */
import type { Account } from '../../model/account.ts';
import { attemptIdOf, type Delivery } from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import { type Event, eventKey } from '../../model/event.ts';
import { byId, keyBy } from '../../model/lists.ts';
import type { Notice } from '../../model/notice.ts';
import { Refusal } from '../../model/refusal.ts';
import type { Store } from '../../store/store.ts';
import type { Publisher } from '../publishing/publisher.ts';

export const OPERATIONAL_TYPES = [
  ...(['endpoint.created', 'endpoint.updated', 'endpoint.deleted', 'endpoint.disabled', 'endpoint.enabled'] as const),
  ...(['message.attempt.exhausted', 'message.attempt.failing', 'message.attempt.recovered'] as const),
  'background_task.finished',
] as const;

type Body = { type: (typeof OPERATIONAL_TYPES)[number]; data: object };

/** What a notice tells of. Any of it may be gone by now. */
interface Subjects {
  account: Account | undefined;
  endpoint: Endpoint | undefined;
  delivery: Delivery | undefined;
  event: Pick<Event, 'dedupeKey'> | undefined;
}

function bodiesOf({ type, data, createdAt }: Notice, { account, endpoint, delivery, event }: Subjects): Body[] {
  const app = { appId: data.account_id, appUid: account?.uid ?? null };
  const endpointId = endpoint?.importedId ?? data.endpoint_id;
  const about = { ...app, endpointId, endpointUid: endpoint?.uid ?? null };
  const disabled = (trigger: string, failSince: unknown = null): Body => ({
    type: 'endpoint.disabled',
    data: { ...about, trigger, failSince },
  });
  function attempted(what: 'exhausted' | 'failing' | 'recovered'): Body[] {
    const last = delivery?.attempts.findLast(({ startedAt }) => startedAt <= createdAt);
    if (!delivery || !last) return [];
    const id = attemptIdOf(delivery._id, last.number);
    const lastAttempt = { id, responseStatusCode: last.responseCode ?? 0, timestamp: last.startedAt };
    const message = { msgId: delivery.eventIds[0], msgEventId: event?.dedupeKey ?? null };
    return [{ type: `message.attempt.${what}`, data: { ...app, endpointId, ...message, lastAttempt } }];
  }

  switch (type) {
    case 'endpoint.created':
    case 'endpoint.deleted':
      return [{ type, data: about }];
    case 'endpoint.updated':
      if (data.enabled === undefined) return [{ type, data: about }];
      return [
        { type, data: about },
        data.enabled ? { type: 'endpoint.enabled', data: about } : disabled(data.is_automatic ? 'automatic' : 'manual'),
      ];
    case 'endpoint.abandoned':
      return [disabled('automatic', data.failing_since)];
    case 'endpoint.paused':
      return data.reason === 'gone' ? [disabled('automatic', createdAt)] : [];
    case 'delivery.exhausted':
      return attempted('exhausted');
    case 'endpoint.failing':
      return attempted('failing');
    case 'endpoint.recovered':
      return attempted('recovered');
    case 'background_task.finished':
      return [{ type, data: { taskId: data.id, task: data.task, status: data.status, data: data.data } }];
    default:
      return [];
  }
}

async function subjectsOf(store: Store, notices: Notice[]): Promise<(notice: Notice) => Subjects> {
  const named = (field: string) => [
    ...new Set(notices.flatMap(({ data }) => (data[field] ? String(data[field]) : []))),
  ];
  const accounts = keyBy(await store.accounts.withIds(named('account_id')), ({ id }) => id);
  const endpoints = byId(await store.endpoints.acrossAccounts.withIds(named('endpoint_id')));
  const projection = { 'attempts.responseBody': 0, 'attempts.responseHeaders': 0, 'attempts.request': 0 };
  const deliveries = byId(await store.deliveries.table.withIds(named('delivery_id'), { projection }));
  const keyOf = ({ account, seqs }: Delivery) => eventKey(account, seqs[0] ?? 0);
  const events = byId(
    await store.events.table.withIds([...deliveries.values()].map(keyOf), { projection: { dedupeKey: 1 } }),
  );
  return ({ data }) => {
    const delivery = deliveries.get(String(data.delivery_id));
    return {
      account: accounts.get(String(data.account_id)),
      endpoint: endpoints.get(String(data.endpoint_id)),
      delivery,
      event: delivery && events.get(keyOf(delivery)),
    };
  };
}

/** Each event names its endpoint, so that the operator's other endpoints do not get it. */
export async function publishForSvix(
  { store, publisher }: { store: Store; publisher: Publisher },
  operator: Account,
  listeners: Endpoint[],
  notices: Notice[],
): Promise<void> {
  if (listeners.length === 0) return;
  const subjects = await subjectsOf(store, notices);
  const all = notices.flatMap((notice) => bodiesOf(notice, subjects(notice)).map((body) => ({ notice, body })));
  for (const { _id, operational } of listeners) {
    const events = all
      .filter(({ body }) => operational?.types?.includes(body.type) ?? true)
      .map(({ notice, body }) => ({
        type: body.type,
        data: Buffer.from(JSON.stringify(body)),
        endpoint_id: _id,
        idempotency_key: `notice:${notice._id}:${body.type}:${_id}`,
      }));
    const answers = events.length > 0 ? await publisher.publishEach(operator, { events }) : [];
    // Any other refusal is of a repeat whose subjects have changed since.
    const passing = answers.find((answer) => answer instanceof Refusal && answer.code === 'rate_limited');
    if (passing) throw passing;
  }
}
