import { randomBytes } from 'node:crypto';
import {
  type Arrival,
  type Disruption,
  type EndpointRecord,
  isAccepted,
  isCutOff,
  type LogRow,
  mustArrive,
  type Published,
} from '../checker/records.ts';
import type { Api } from './api.ts';
import type { Receiver } from './receiver.ts';
import { poll, until } from './wait.ts';

export const TIMEOUT_SECONDS = 5;
const MAX_IN_FLIGHT = 16;
const FAST_PATH_REPEATS = 256;

export const MODES = ['failure', 'delivery'] as const;
export type Mode = (typeof MODES)[number];

export interface LaneSettings {
  /** By default, the one type that is the lane's name. */
  events?: string[];
  workflow_per?: Mode;
  format?: 'batch';
  ordered?: boolean | 'key';
  probe_seconds?: number;
  retry_schedule?: number[];
  timeout_seconds?: number;
}

/** What a lane uses of its tenant. */
interface Owner {
  api: Api;
  published: Published[];
  lastSeq: number;
  publish(type: string, count: number): Promise<Published[]>;
}

interface EndpointState {
  status: 'active' | 'paused';
  backlog: number;
}

/** An endpoint, its receiver, and the record of what it is owed and what it got. */
export class Lane {
  id = '';
  readonly url: string;
  readonly secrets = [randomBytes(16).toString('hex')];
  readonly arrivals: Arrival[] = [];
  readonly accepted = new Set<string>();
  readonly replayed = new Set<string>();
  /** Those that struck this endpoint alone. */
  readonly disruptions: Disruption[] = [];
  answer: (arrival: Arrival) => number | Promise<number> = () => 200;
  cutOff: EndpointRecord['cutOff'];
  readonly #nextAnswers: Lane['answer'][] = [];
  readonly #log = new Map<string, LogRow>();
  readonly #afterSeq: number;

  constructor(
    readonly tenant: Owner,
    readonly name: string,
    readonly settings: LaneSettings,
    receiver: Receiver,
  ) {
    this.settings = { events: [name], timeout_seconds: TIMEOUT_SECONDS, retry_schedule: [1, 1, 1], ...settings };
    this.url = receiver.add(this);
    this.#afterSeq = tenant.lastSeq;
  }

  get path(): string {
    return `/v1/webhook_endpoints/${this.id}`;
  }

  get mostInFlight(): number {
    return (this.settings.ordered ?? true) === true ? 1 : MAX_IN_FLIGHT;
  }

  get owed(): Published[] {
    const matches = ({ seq, type }: Published) => seq > this.#afterSeq && this.settings.events?.includes(type);
    return this.tenant.published.filter((event) => matches(event) || this.replayed.has(event.id));
  }

  async receive(arrival: Arrival): Promise<number> {
    this.arrivals.push(arrival);
    arrival.status = await (this.#nextAnswers.shift() ?? this.answer)(arrival);
    if (isAccepted(arrival)) for (const { id } of arrival.events) this.accepted.add(id);
    return arrival.status;
  }

  answerNext(status: number): void {
    this.#nextAnswers.push(() => status);
  }

  /** Resolves once the next request has come, and leaves it unanswered until it is released. */
  holdNext(): Promise<{ arrival: Arrival; release(status: number): void }> {
    let held: Awaited<ReturnType<Lane['holdNext']>> | undefined;
    this.#nextAnswers.push(
      (arrival) =>
        new Promise((release) => {
          held = { arrival, release };
        }),
    );
    return until(`a request at ${this.name}`, () => held, { everyMs: 5 });
  }

  nextArrival(): Promise<Arrival> {
    const count = this.arrivals.length;
    return until(`a request at ${this.name}`, () => this.arrivals[count], { everyMs: 10 });
  }

  /** Forgets the arrivals of each message beyond so many, by its first event, as a restore does. Gives those. */
  forgetPast(triesOf: (eventId: string | undefined) => number): Arrival[] {
    const counts = new Map<string, number>();
    const forgotten: Arrival[] = [];
    for (const arrival of this.arrivals.splice(0)) {
      const count = (counts.get(arrival.message) ?? 0) + 1;
      counts.set(arrival.message, count);
      (count <= triesOf(arrival.events[0]?.id) ? this.arrivals : forgotten).push(arrival);
    }
    this.accepted.clear();
    for (const { id } of this.arrivals.filter(isAccepted).flatMap(({ events }) => events)) this.accepted.add(id);
    return forgotten;
  }

  publish(count = 1): Promise<Published[]> {
    return this.tenant.publish(this.name, count);
  }

  async receives(events: Published[], ms?: number): Promise<void> {
    const arrived = () => events.every(({ id }) => this.accepted.has(id));
    await until(`${events.length} events at ${this.name}`, arrived, { everyMs: 10, ms });
  }

  /** Waits for all that must arrive, of what has been published so far. */
  catchesUp(): Promise<void> {
    return this.receives(this.owed.filter((event) => mustArrive(this, event)));
  }

  state(): Promise<EndpointState> {
    return this.tenant.api.get(this.path);
  }

  async becomes(status: EndpointState['status']): Promise<void> {
    await poll(`${this.name} to be ${status}`, async () => (await this.state()).status === status);
  }

  /** Publishes an event and has the receiver refuse it. Gives its delivery once the log shows that. */
  async refuseOne(status: 410 | 503): Promise<LogRow> {
    this.answerNext(status);
    const [event] = await this.publish();
    return poll(`a refusal in the log of ${this.name}`, async () =>
      (await this.deliveriesOf(event)).find(({ tries }) => tries > 0),
    );
  }

  deliveriesOf(event: Pick<Published, 'id'> | undefined): Promise<LogRow[]> {
    return this.tenant.api.list('/v1/deliveries', { endpoint_id: this.id, event_id: String(event?.id) });
  }

  async act(action: 'pause' | 'resume'): Promise<void> {
    await this.tenant.api.post(`${this.path}/${action}`);
  }

  async resumeFromNow(): Promise<void> {
    this.expectCutOff('resumed_from_now');
    await this.tenant.api.post(`${this.path}/resume`, { from: 'now' });
  }

  async delete(): Promise<void> {
    this.expectCutOff('endpoint_deleted');
    await this.tenant.api.insist('DELETE', this.path);
  }

  expectCutOff(by: 'resumed_from_now' | 'endpoint_deleted'): void {
    this.cutOff = { by, through: this.tenant.lastSeq };
  }

  /** A cut-off is logged oldest first, so its last event tells. */
  async isCutOffLogged(): Promise<boolean> {
    const last = this.owed.findLast((event) => isCutOff(this, event));
    const isWrittenOff = ({ ended_by }: LogRow) => ended_by !== null || !this.replayed.has(String(last?.id));
    return !last || (await this.deliveriesOf(last)).some(isWrittenOff);
  }

  async settles(writeOffMs: number): Promise<void> {
    await this.catchesUp();
    await poll(`the backlog of ${this.name} to end`, async () => (await this.#backlog()) === 0);
    await poll(`the cut-off of ${this.name} to be logged`, () => this.isCutOffLogged(), writeOffMs);
  }

  /** Rows are kept once seen, so a log that is read often enough outlasts retention. */
  async readLog(): Promise<void> {
    const rows = await this.tenant.api.list<LogRow>('/v1/deliveries', { endpoint_id: this.id });
    for (const row of rows) this.#log.set(row.id, row);
  }

  async record(everywhere: Disruption[]): Promise<EndpointRecord> {
    const { name, owed, cutOff, replayed, arrivals, settings } = this;
    const isFastPath = settings.workflow_per === 'failure' && settings.format !== 'batch';
    return {
      ...{ name, owed, cutOff, replayed, arrivals },
      ordered: settings.ordered ?? true,
      probeMs: settings.ordered === undefined && settings.probe_seconds ? settings.probe_seconds * 1000 : undefined,
      repeatBound: isFastPath ? FAST_PATH_REPEATS : this.mostInFlight,
      disruptions: [...everywhere, ...this.disruptions],
      log: [...this.#log.values()],
      backlog: await this.#backlog(),
    };
  }

  async #backlog(): Promise<number> {
    return this.cutOff?.by === 'endpoint_deleted' ? 0 : (await this.state()).backlog;
  }
}
