import { type Account, startOf } from '../../model/account.ts';
import { clock } from '../../model/clock.ts';
import { type Delivery, ended, newDelivery } from '../../model/delivery.ts';
import {
  batchWeight,
  type Event,
  type EventHead,
  eventKey,
  MAX_QUEUED_PER_CALL,
  type NewEvent,
  type Receipt,
} from '../../model/event.ts';
import { deliveryIdAt, keyedEventId, newEventId, newSegmentId } from '../../model/ids.ts';
import { orderingKeyOf } from '../../model/ordering-key.ts';
import { countAgainstLimit } from '../../model/publish-rate.ts';
import { type QueueSegment, SegmentBuilder } from '../../model/queue.ts';
import { invalid, orRefusal, Refusal } from '../../model/refusal.ts';
import type { Route } from '../../model/routing.ts';
import type { StoredResponse } from '../../store/responses.ts';
import type { Store } from '../../store/store.ts';
import type { Tail } from '../../store/tails.ts';
import type { Write } from '../../store/transaction.ts';
import { expiryOf, isAnswer, newStoredResponse, openResponse } from '../idempotency.ts';
import type { Vault } from '../vault.ts';
import { type Answer, type Call, fingerprintOf, identityOf, keyHashFor } from './call.ts';
import type { Recalled } from './recall.ts';
import type { Routes, Routing } from './routers.ts';

const NOBODY: Route = { recipients: [], alerts: [] };

const tagsOf = ({ tags }: NewEvent) => (tags?.length ? [...new Set(tags)] : undefined);

const receiptOf = ({
  id,
  seq,
  type,
  createdAt,
  orderingKey,
  tags,
  channels,
  dedupeKey,
  recipients,
}: Receipt): Receipt => ({
  ...{ id, seq, type, createdAt, orderingKey, tags, channels, dedupeKey, recipients },
});

type StoredAnswer = (Receipt & Pick<Account, 'orderingKeyTag'>) | { refusal: ConstructorParameters<typeof Refusal> };

/** What may name a person is left out, as an erasure would not reach it here. The repeat's own body has the same. */
const toStored = (answer: Answer, { orderingKeyTag }: Account): StoredAnswer =>
  answer instanceof Refusal
    ? { refusal: [answer.code, answer.message, answer.details] }
    : { ...answer, tags: undefined, orderingKey: undefined, dedupeKey: undefined, orderingKeyTag };

/** `keyed` is the event that has the same `idempotency_key`, which may have come with other tags in an earlier call. */
function fromStored(answer: StoredAnswer, event: NewEvent, keyed: EventHead | undefined): Answer {
  if ('refusal' in answer) return new Refusal(...answer.refusal);
  const isKept = keyed?.seq === answer.seq && keyed.dedupeKey !== undefined;
  const { tags, orderingKey } = isKept ? keyed : { tags: tagsOf(event), orderingKey: orderingKeyOf(answer, event) };
  return { ...answer, tags, orderingKey, dedupeKey: event.idempotency_key, isRepeat: true };
}

function checkQueued(routes: Routes): void {
  const queued = routes.reduce((sum, route) => sum + (route instanceof Refusal ? 0 : route.recipients.length), 0);
  if (queued > MAX_QUEUED_PER_CALL) {
    throw invalid(
      'events',
      `would be queued ${queued} times, and one call may queue ${MAX_QUEUED_PER_CALL}. Publish fewer at once`,
    );
  }
}

/** Lays out what a group of one account's publish calls writes. A call that is refused adds nothing and disturbs no other. */
export class Commit {
  /** The account as this commit leaves it. */
  readonly account: Account;
  readonly events: Event[] = [];
  /** For each call in turn. */
  readonly results: (Answer[] | Refusal)[] = [];
  /** Whether anything in it was published before. */
  hasRepeats = false;
  readonly #now = clock.date();
  readonly #segments = new SegmentBuilder();
  readonly #ended: Delivery[] = [];
  readonly #responseWrites: Write[] = [];
  readonly #responses = new Map<string, StoredResponse>();
  readonly #keyed: Map<string, EventHead>;

  constructor(
    private readonly parts: { store: Store; vault: Vault },
    private readonly tail: Tail,
    readonly routing: Routing,
    private readonly recalled: Recalled | undefined,
  ) {
    this.account = { ...tail.account };
    this.#keyed = recalled?.events ?? new Map();
  }

  get segments(): QueueSegment[] {
    return this.#segments.segments;
  }

  get isEmpty(): boolean {
    return this.events.length + this.#responseWrites.length === 0;
  }

  hasAnswered(call: Call): boolean {
    return this.#answerTo(call) !== undefined;
  }

  add(call: Call, routes: Routes): void {
    this.results.push(orRefusal(() => this.#add(call, routes)));
  }

  writes(): Write[] {
    const { tails, events, queue, deliveries } = this.parts.store;
    return [
      ...this.events.map((event, index) =>
        index === 0 ? tails.appending(this.tail, event) : events.table.insertion(event),
      ),
      ...this.segments.map((segment) => queue.table.insertion(segment)),
      ...this.#ended.map((delivery) => deliveries.table.insertion(delivery)),
      ...this.#responseWrites,
    ];
  }

  #answerTo({ idempotencyKey: key }: Call): StoredResponse | undefined {
    const response = key && (this.#responses.get(key.id) ?? this.recalled?.responses.get(key.id));
    return key && response?.account === this.account._id && isAnswer(response, key) ? response : undefined;
  }

  #add(call: Call, routed: Routes): Answer[] {
    const { idempotencyKey: key, events, refusals } = call;
    const earlier = this.#answerTo(call);
    if (key && earlier) {
      this.hasRepeats = true;
      const answers = openResponse<StoredAnswer[]>(this.parts, earlier, key);
      // In strict mode, 0.3.0 kept no answer for the events that it refused.
      if (answers.length !== events.length)
        throw new Refusal(
          'idempotency_conflict',
          'This call was first made before the upgrade, and cannot be answered again.',
        );
      return answers.map((answer, index) => {
        const event = events[index] as NewEvent;
        return fromStored(answer, event, this.#repeatOf(event));
      });
    }

    const routes = routed.map((route, index) => refusals?.[index] ?? (events[index]?.importedId ? NOBODY : route));
    checkQueued(routes);
    const answers = call.eachAlone ? this.#addEach(call, routes) : this.#addAll(call, routes);
    if (key) {
      const response = newStoredResponse(
        this.parts,
        this.account._id,
        key,
        answers.map((answer) => toStored(answer, this.account)),
      );
      this.#responses.set(key.id, response);
      this.#responseWrites.push(this.parts.store.responses.adding(response, expiryOf(key)));
    }
    return answers;
  }

  /** An event that is refused only for now will be sent again, so no later one may overtake it. */
  #addEach(call: Call, routes: Routes): Answer[] {
    let overLimit: Refusal | undefined;
    return call.events.flatMap<Answer>((event, index) => {
      const isNew = !this.#repeatOf(event);
      const route = (isNew && overLimit) || (routes[index] as Route | Refusal);
      const answer = orRefusal(() => this.#addAll({ ...call, events: [event] }, [route]));
      if (answer instanceof Refusal && answer.code === 'rate_limited') overLimit = answer;
      return answer;
    });
  }

  /** Adds all of the events, or throws and adds none. */
  #addAll(call: Call, routes: Routes): Receipt[] {
    const fingerprints = this.#check(call, routes);
    const counted = call.events.filter((event) => !this.#repeatOf(event) && !event.importedId);
    countAgainstLimit(this.account, counted.length, this.#now);
    return call.events.map((event, index) => {
      const first = this.#repeatOf(event);
      if (!first) return receiptOf(this.#append(event, routes[index] as Route, fingerprints[index], call));
      this.hasRepeats = true;
      // The stored key may have been erased.
      return { ...receiptOf(first), dedupeKey: event.idempotency_key };
    });
  }

  #repeatOf(event: NewEvent): EventHead | undefined {
    return this.#keyed.get(identityOf(event) ?? '');
  }

  /** Refuses the call before any of it is added. Gives the fingerprints of its keyed events. */
  #check({ events, batch, refusesRepeats }: Call, routes: Routes): (string | undefined)[] {
    const inCall = new Map<string, Pick<Event, 'fingerprint'>>();
    return events.map((event, index) => {
      const key = event.idempotency_key;
      const first = this.#repeatOf(event) ?? inCall.get(key ?? '');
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
    const { vault } = this.parts;
    const identity = identityOf(given);
    const keyHash = identity === undefined ? undefined : keyHashFor(vault, account, given);
    const createdAt = this.#timeOf(given);
    const seq = ++account.lastSeq;
    const position = ++account.lastPosition;
    const opensCommit = this.events.at(-1)?.createdAt.getTime() !== createdAt.getTime();
    account.lastEventAt = createdAt;
    const event: Event = {
      _id: eventKey(account._id, seq),
      id:
        given.importedId ??
        (keyHash ? keyedEventId(keyHash, vault.digest(`event ${keyHash} ${fingerprint}`)) : newEventId(seq)),
      account: account._id,
      seq,
      type: given.type,
      createdAt,
      occurredAt: given.occurred_at,
      text: given.text,
      data: given.data,
      size: batchWeight(given),
      commit: this.tail.account.lastSeq + 1,
      opensCommit: opensCommit || undefined,
      target: route.target,
      alerts: route.alerts.length > 0 ? route.alerts : undefined,
      recipients: given.importedId ? undefined : route.recipients.filter(({ ending }) => !ending).length,
      tags: tagsOf(given),
      channels: given.channels?.length ? given.channels : undefined,
      eraseAt: given.eraseAt,
      transformationParams: given.transformationParams,
      traceparent: given.traceparent ?? traceparent,
      orderingKey: orderingKeyOf(account, given),
      dedupeKey: given.idempotency_key,
      keyHash,
      fingerprint,
      imported: given.importedId ? true : undefined,
      publishedUntil: account.publishedUntil || undefined,
    };
    this.events.push(event);
    if (identity !== undefined) this.#keyed.set(identity, event);

    for (const { endpoint, alert, ending } of route.recipients) {
      if (ending) {
        const contents = { id: deliveryIdAt(position, newSegmentId()), position, events: [event] };
        this.#ended.push({ ...newDelivery(endpoint, contents, createdAt), ...ended(ending, createdAt) });
      } else {
        this.#segments.add(endpoint, alert, position, event);
      }
    }
    return event;
  }

  /** `created_at` never goes back within an account. Imported history may be older than the account itself. */
  #timeOf({ createdAt }: NewEvent): Date {
    const { lastSeq, lastEventAt } = this.account;
    const wanted = createdAt ?? this.#now;
    return wanted > lastEventAt || (createdAt && lastSeq === startOf(this.account)) ? wanted : lastEventAt;
  }
}
