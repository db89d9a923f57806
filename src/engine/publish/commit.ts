import { createHash } from 'node:crypto';
import type { Account } from '../../model/account.ts';
import { type Delivery, ended, newDelivery } from '../../model/delivery.ts';
import {
  batchWeight,
  type Event,
  eventKey,
  MAX_QUEUED_PER_CALL,
  type NewEvent,
  type Receipt,
} from '../../model/event.ts';
import { deliveryIdAt, newEventId, newSegmentId } from '../../model/ids.ts';
import { orderingKeyOf } from '../../model/ordering-key.ts';
import { countAgainstLimit } from '../../model/publish-rate.ts';
import { type QueueSegment, SegmentBuilder } from '../../model/queue.ts';
import { invalid, orRefusal, Refusal } from '../../model/refusal.ts';
import type { Route } from '../../model/routing.ts';
import type { StoredResponse } from '../../store/responses.ts';
import type { Store } from '../../store/store.ts';
import type { Tx, Write } from '../../store/transaction.ts';
import { type IdempotencyKey, newStoredResponse, openResponse } from '../idempotency.ts';
import type { Vault } from '../vault.ts';

export interface Call {
  events: NewEvent[];
  /** Whether errors name fields as `events[3].type`. */
  batch: boolean;
  /** A refused event leaves the others to be stored. */
  eachAlone?: boolean;
  idempotencyKey?: IdempotencyKey | undefined;
  /** An event's own key that was used before is a conflict, whatever its data. */
  refusesRepeats?: boolean;
  traceparent?: string | undefined;
}

type Keyed = Receipt & Pick<Event, 'fingerprint'>;

const fingerprintOf = ({ type, data }: NewEvent) =>
  createHash('sha256').update(`${type} `).update(data).digest('base64');

const receiptOf = ({ id, seq, type, createdAt, orderingKey, tags, channels, dedupeKey }: Receipt): Receipt => ({
  id,
  seq,
  type,
  createdAt,
  orderingKey,
  tags,
  channels,
  dedupeKey,
});

/** An event's receipt. In a call whose events are each stored or refused alone, it may be a refusal. */
export type Answer = Receipt | Refusal;

type StoredAnswer = Receipt | { refusal: ConstructorParameters<typeof Refusal> };

/** Tags are left out, as erasing one would not reach them here. The repeat's own body has the same. */
const toStored = (answer: Answer): StoredAnswer =>
  answer instanceof Refusal
    ? { refusal: [answer.code, answer.message, answer.details] }
    : { ...answer, tags: undefined };

const fromStored = (answer: StoredAnswer, event: NewEvent | undefined): Answer =>
  'refusal' in answer ? new Refusal(...answer.refusal) : { ...answer, tags: event && tagsOf(event), isRepeat: true };

const tagsOf = ({ tags }: NewEvent) => (tags?.length ? [...new Set(tags)] : undefined);

function checkQueued(routes: (Route | Refusal)[]): void {
  const queued = routes.reduce((sum, route) => sum + (route instanceof Refusal ? 0 : route.recipients.length), 0);
  if (queued > MAX_QUEUED_PER_CALL) {
    throw invalid(
      'events',
      `would be queued ${queued} times, and one call may queue ${MAX_QUEUED_PER_CALL}. Publish fewer at once`,
    );
  }
}

/** Lays out what a group of publish calls writes. A call that is refused adds nothing and disturbs no other. */
export class Commit {
  /** The account as this commit leaves it. */
  readonly account: Account;
  readonly events: Event[] = [];
  readonly #segments = new SegmentBuilder();
  readonly #ended: Delivery[] = [];
  readonly #newResponses: StoredResponse[] = [];
  readonly #responses = new Map<string, StoredResponse>();
  readonly #keyed = new Map<string, Keyed>();

  constructor(
    private readonly parts: { store: Store; vault: Vault },
    private readonly before: Account,
    private readonly now: Date,
  ) {
    this.account = { ...before, lastEventAt: new Date(Math.max(now.getTime(), before.lastEventAt.getTime())) };
  }

  get segments(): QueueSegment[] {
    return this.#segments.segments;
  }

  /** Reads what earlier commits stored under these calls' idempotency keys. */
  async recall(calls: Call[], tx: Tx): Promise<void> {
    const { store } = this.parts;
    const ids = calls.flatMap((call) => call.idempotencyKey?.id ?? []);
    const keys = calls.flatMap((call) => call.events.flatMap((event) => event.idempotency_key ?? []));
    const responses = ids.length > 0 ? await store.responses.withIds(this.account._id, ids, tx) : [];
    const events = keys.length > 0 ? await store.events.withDedupeKeys(this.account._id, keys, tx) : [];
    for (const response of responses) this.#responses.set(response._id, response);
    for (const event of events) this.#keyed.set(event.dedupeKey ?? '', event);
  }

  add(call: Call, routes: (Route | Refusal)[]): Answer[] | Refusal {
    return orRefusal(() => {
      const { idempotencyKey, events } = call;
      const earlier = idempotencyKey && this.#responses.get(idempotencyKey.id);
      if (earlier)
        return openResponse<StoredAnswer[]>(this.parts, earlier, idempotencyKey).map((answer, index) =>
          fromStored(answer, events[index]),
        );

      checkQueued(routes);
      const addAlone = (event: NewEvent, index: number) =>
        orRefusal(() => this.#addAll({ ...call, events: [event] }, routes.slice(index, index + 1)));
      const answers = call.eachAlone ? events.flatMap<Answer>(addAlone) : this.#addAll(call, routes);
      if (idempotencyKey) {
        const response = newStoredResponse(this.parts, this.account._id, idempotencyKey, answers.map(toStored));
        this.#responses.set(idempotencyKey.id, response);
        this.#newResponses.push(response);
      }
      return answers;
    });
  }

  /** Adds all of the events, or throws and adds none. */
  #addAll(call: Call, routes: (Route | Refusal)[]): Receipt[] {
    const fingerprints = this.#check(call, routes);
    const repeatOf = (event: NewEvent) => this.#keyed.get(event.idempotency_key ?? '');
    countAgainstLimit(this.account, call.events.filter((event) => !repeatOf(event)).length, this.now);
    return call.events.map((event, index) =>
      receiptOf(repeatOf(event) ?? this.#append(event, routes[index] as Route, fingerprints[index], call)),
    );
  }

  writes(): Write[] {
    const { accounts, events, queue, deliveries, responses } = this.parts.store;
    const { _id, publishedUntil } = this.account;
    return [
      ...(publishedUntil === this.before.publishedUntil
        ? []
        : [accounts.table.updateOfIds([_id], { $set: { publishedUntil } })]),
      ...this.events.map((event) => events.table.insertion(event)),
      ...this.segments.map((segment) => queue.table.insertion(segment)),
      ...this.#ended.map((delivery) => deliveries.table.insertion(delivery)),
      ...this.#newResponses.map((response) => responses.table.insertion(response)),
    ];
  }

  /** Refuses the call before any of it is added. Gives the fingerprints of its keyed events. */
  #check({ events, batch, refusesRepeats }: Call, routes: (Route | Refusal)[]): (string | undefined)[] {
    const inCall = new Map<string, Pick<Keyed, 'fingerprint'>>();
    return events.map((event, index) => {
      const key = event.idempotency_key;
      const first = key && (this.#keyed.get(key) ?? inCall.get(key));
      if (!first && routes[index] instanceof Refusal) throw routes[index];
      if (!key) return undefined;
      if (first && refusesRepeats)
        throw new Refusal('conflict', 'idempotency_key was already used', { field: 'idempotency_key' });
      const fingerprint = fingerprintOf(event);
      if (first && (first.fingerprint ?? fingerprint) !== fingerprint) {
        const field = batch ? `events[${index}].idempotency_key` : 'idempotency_key';
        throw new Refusal('idempotency_conflict', `${field} was already used with another type or data`, { field });
      }
      inCall.set(key, { fingerprint });
      return fingerprint;
    });
  }

  #append(given: NewEvent, route: Route, fingerprint: string | undefined, { traceparent }: Call): Event {
    const { account } = this;
    const seq = ++account.lastSeq;
    const position = ++account.lastPosition;
    const event: Event = {
      _id: eventKey(account._id, seq),
      id: newEventId(seq),
      account: account._id,
      seq,
      type: given.type,
      createdAt: account.lastEventAt,
      occurredAt: given.occurred_at,
      text: given.text,
      data: given.data,
      size: batchWeight(given),
      commit: this.before.lastSeq + 1,
      opensCommit: this.events.length === 0 || undefined,
      target: route.target,
      alerts: route.alerts.length > 0 ? route.alerts : undefined,
      tags: tagsOf(given),
      channels: given.channels?.length ? given.channels : undefined,
      eraseAt: given.eraseAt,
      transformationParams: given.transformationParams,
      traceparent: given.traceparent ?? traceparent,
      orderingKey: orderingKeyOf(account, given),
      dedupeKey: given.idempotency_key,
      fingerprint,
    };
    this.events.push(event);
    if (event.dedupeKey) this.#keyed.set(event.dedupeKey, event);

    for (const { endpoint, alert, ending } of route.recipients) {
      if (ending) {
        const contents = { id: deliveryIdAt(position, newSegmentId()), position, events: [event] };
        this.#ended.push({ ...newDelivery(endpoint, contents, event.createdAt), ...ended(ending, event.createdAt) });
      } else {
        this.#segments.add(endpoint, alert, position, event);
      }
    }
    return event;
  }
}
