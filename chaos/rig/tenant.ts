import pMap from 'p-map';
import { MAX_EVENTS_PER_CALL } from '../../src/model/event.ts';
import type { AccountRecord, Call, Disruption, Published } from '../checker/records.ts';
import type { Api, CallOptions } from './api.ts';
import { digestOfData } from './digest.ts';
import { Lane, type LaneSettings } from './lane.ts';
import type { Receiver } from './receiver.ts';
import { range } from './wait.ts';

export interface FeedPage {
  data: { id: number; event_id: string; data: unknown }[];
  next_after: number;
}

/** A publish call that is safe to send any number of times. */
export interface Draft extends CallOptions {
  path: string;
  type: string;
  digests: string[];
  orderingKeys: (string | undefined)[];
  askedAt: number;
}

type Receipt = Pick<Published, 'id' | 'seq'>;
export type Receipts = Receipt | { data: Receipt[] };

/** An account, with the publisher's record of it. */
export class Tenant {
  readonly lanes: Lane[] = [];
  published: Published[] = [];
  lastSeq = 0;
  /** How many ordering keys its events take turns at. With none, they have no key. */
  orderingKeys = 0;
  #calls: Call[] = [];
  readonly #feed: AccountRecord['feed'] = [];
  #drafts = 0;

  constructor(
    readonly api: Api,
    private readonly receiver: Receiver,
  ) {}

  async lane(name: string, settings: LaneSettings = {}): Promise<Lane> {
    const lane = new Lane(this, name, settings, this.receiver);
    const fields = { ...lane.settings, url: lane.url, secret: lane.secrets[0] };
    lane.id = (await this.api.post<{ id: string }>('/v1/webhook_endpoints', fields, name)).id;
    this.lanes.push(lane);
    return lane;
  }

  /** Calls take turns at the two kinds of key: the header, and one on each event. */
  draft(type: string, count: number, padding = ''): Draft {
    const call = ++this.#drafts;
    const key = call % 2 === 0 ? `call-${call}` : undefined;
    const events = range(count).map((index) => ({
      type,
      data: { call, index, padding },
      ordering_key: this.orderingKeys > 0 ? `key-${(call + index) % this.orderingKeys}` : undefined,
      idempotency_key: key ? undefined : `event-${call}-${index}`,
    }));
    return {
      path: count === 1 ? '/v1/events' : '/v1/events/batch',
      body: JSON.stringify(count === 1 ? events[0] : { events }),
      digests: events.map(({ data }) => digestOfData(data)),
      orderingKeys: events.map(({ ordering_key }) => ordering_key),
      askedAt: Date.now(),
      type,
      key,
    };
  }

  noteAnswer({ type, digests, orderingKeys, askedAt }: Draft, receipts: Receipts): Published[] {
    const given = 'data' in receipts ? receipts.data : [receipts];
    if (given.length !== digests.length) throw new Error(`${digests.length} events got ${given.length} receipts.`);
    const events = given.map(({ id, seq }, index) => ({
      id,
      seq,
      type,
      digest: digests[index] as string,
      orderingKey: orderingKeys[index],
    }));
    this.#calls.push({ askedAt, answeredAt: Date.now(), events });
    this.published.push(...events);
    this.lastSeq = Math.max(this.lastSeq, ...events.map(({ seq }) => seq));
    return events;
  }

  async send(draft: Draft): Promise<Published[]> {
    return this.noteAnswer(draft, await this.api.insist('POST', draft.path, draft));
  }

  async publish(type: string, count = 1): Promise<Published[]> {
    const events: Published[] = [];
    while (events.length < count) {
      events.push(...(await this.send(this.draft(type, Math.min(MAX_EVENTS_PER_CALL, count - events.length)))));
    }
    return events;
  }

  /** Forgets the events after this one, as a restore does. Gives how many. */
  forgetAfter(lastSeq: number): number {
    const before = this.published.length;
    this.#calls = this.#calls.filter(({ events }) => events.every(({ seq }) => seq <= lastSeq));
    this.published = this.published.filter(({ seq }) => seq <= lastSeq);
    this.lastSeq = lastSeq;
    return before - this.published.length;
  }

  /** Reads what the feed and the logs have gained. */
  async read(): Promise<void> {
    for (let more = true; more; ) {
      const { data } = await this.api.get<FeedPage>(`/api/v1/events?limit=1000&after=${this.#feed.at(-1)?.seq ?? 0}`);
      this.#feed.push(...data.map((item) => ({ id: item.event_id, seq: item.id, digest: digestOfData(item.data) })));
      more = data.length > 0;
    }
    await pMap(this.lanes, (lane) => lane.readLog(), { concurrency: 4 });
  }

  async record(disruptions: Disruption[]): Promise<AccountRecord> {
    const endpoints = await pMap(this.lanes, (lane) => lane.record(disruptions), { concurrency: 4 });
    return { name: this.api.account, calls: this.#calls, feed: this.#feed, endpoints };
  }
}
