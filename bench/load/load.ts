import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { seqOfEventId } from '../../src/model/ids.ts';
import { type Audience, type Endpoint, TYPE_FOR_ALL } from '../contenders/audience.ts';
import type { EventData, Treatment } from '../receiver/protocol.ts';
import { now } from '../support/clock.ts';
import { cycle, range } from '../support/lists.ts';
import { type Ledger, Sheet } from './ledger.ts';

export interface Shape {
  /** Of each event's data. */
  bytes?: number;
  perCall?: number;
  callers?: number;
  /** By default our own for one account. */
  route?: 'bulk' | 'svix';
  /** Each event is for every endpoint, not for the next in turn. */
  fanOut?: boolean;
  /** Each call has an `Idempotency-Key`. With `twice`, it is then made again, which must change nothing. */
  keyed?: true | 'twice';
  /** Events take turns among this many ordering keys, and order is checked within each. */
  keys?: number;
  /** Is given the event's place in the load. */
  treatment?(index: number): Treatment;
}

/** What `EventData` takes without its padding. */
const FRAME_BYTES = 64;
/** Random, so that storage cannot compress it away. */
const NOISE = randomBytes(3_000_000).toString('base64');

/** Events published to one audience, and their arrivals. */
export class Load {
  readonly sheet = new Sheet();
  #published = 0;
  readonly #highestSeq = new Map<string, number>();

  constructor(
    private readonly ledger: Ledger,
    private readonly audience: Audience,
    private readonly shape: Shape = {},
  ) {}

  /** Publishes as fast as the sender accepts, until it has published `count` or it is `endAt`. */
  async flood(count: number, endAt = Number.POSITIVE_INFINITY): Promise<void> {
    const { perCall = 100, callers = 4 } = this.shape;
    const end = this.#published + count;
    const caller = async () => {
      while (this.#published < end && now() < endAt) await this.#call(Math.min(perCall, end - this.#published), now());
    };
    await Promise.all(range(callers).map(caller));
  }

  /** Publishes single events on a timetable, whether or not the earlier ones have been answered. */
  async pace(count: number, perSecond: number): Promise<void> {
    const startAt = now();
    const publishOnTime = async (index: number) => {
      const dueAt = startAt + (index * 1000) / perSecond;
      while (now() < dueAt) await sleep(dueAt - now());
      await this.#call(1, dueAt);
    };
    await Promise.all(range(count).map(publishOnTime));
  }

  balance(): Promise<void> {
    return this.ledger.balance(this.sheet, this.audience);
  }

  async #call(count: number, dueAt: number): Promise<void> {
    const drafts = range(count).map(() => this.#draft(dueAt));
    const highestBefore = new Map(drafts.map(({ account }) => [account, this.#highestSeq.get(account) ?? 0]));
    const idempotencyKey = this.shape.keyed && randomUUID();
    const publish = () => this.#publish(drafts, idempotencyKey);
    const receipts = await publish();
    if (this.shape.keyed === 'twice' && (await publish())[0]?.seq !== receipts[0]?.seq) {
      this.ledger.noteFault('a repeated idempotency key made a second event');
    }

    // The order of arrival is judged by `seq`, so `seq` must agree with what the caller can see for itself.
    for (const [index, { account, sent }] of drafts.entries()) {
      const seq = receipts[index]?.seq ?? 0;
      if (seq <= Number(highestBefore.get(account)))
        this.ledger.noteFault(`event ${sent.number} was numbered before an earlier one`);
      sent.seq = seq;
      highestBefore.set(account, seq);
      this.#highestSeq.set(account, Math.max(seq, this.#highestSeq.get(account) ?? 0));
    }
  }

  async #publish(
    drafts: { account: string; event: NewEvent }[],
    idempotencyKey: string | undefined,
  ): Promise<Receipt[]> {
    const { account, event } = cycle(drafts, 0);
    const post = <Reply>(path: string, body: object) =>
      this.audience.contender.api.call<Reply>('POST', path, { account, idempotencyKey, body });
    if (this.shape.route === 'svix') {
      const message = { eventType: event.type, payload: event.data };
      const { id } = await post<{ id: string }>(`/api/v1/app/${account}/msg?with_content=false`, message);
      return [{ seq: Number(seqOfEventId(id)) }];
    }
    if (this.shape.route === 'bulk')
      return (
        await post<Receipts>('/v1/events/bulk', {
          events: drafts.map((each) => ({ account: each.account, ...each.event })),
        })
      ).data;
    if (drafts.length === 1) return [await post<Receipt>('/v1/events', event)];
    return (await post<Receipts>('/v1/events/batch', { events: drafts.map((each) => each.event) })).data;
  }

  #draft(dueAt: number) {
    const { bytes: size = 1000, fanOut, keys, treatment } = this.shape;
    const endpoint: Endpoint = cycle(this.audience.endpoints, this.audience.turn++);
    const recipients = fanOut ? this.audience.subscribers : [endpoint];
    for (const recipient of recipients) recipient.lastEventAt = dueAt;
    const paths = recipients.map(({ path }) => path);
    const sent = this.ledger.owe(this.sheet, paths, dueAt);
    const bytes = size - FRAME_BYTES;
    const offset = (sent.number * bytes) % (NOISE.length - bytes);
    const data: EventData = {
      number: sent.number,
      treatment: treatment?.(this.#published) ?? 'answer',
      bytes,
      padding: NOISE.slice(offset, offset + bytes),
    };
    if (keys) sent.orderingKey = `key-${this.#published % keys}`;
    this.#published++;
    const event = { type: fanOut ? TYPE_FOR_ALL : endpoint.type, data, ordering_key: sent.orderingKey };
    return { account: endpoint.account, sent, event };
  }
}

interface NewEvent {
  type: string;
  data: EventData;
}

interface Receipt {
  seq: number;
}

interface Receipts {
  data: Receipt[];
}
