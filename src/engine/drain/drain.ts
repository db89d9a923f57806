import { type Endpoint, isSending, roomFor } from '../../model/endpoint.ts';
import type { Engine } from '../engine.ts';
import { Bell } from '../support/bell.ts';
import { Dispatcher } from './dispatcher.ts';
import { LeaseLost, Ledger } from './ledger.ts';
import { Occupancy } from './occupancy.ts';
import { type Cut, type Offer, QueueReader } from './reader.ts';
import { writeOffChunk } from './write-off.ts';

/** Staying a while spares the next event the trip through Temporal. */
export const LINGER_MS = 15_000;
const BRIEF_TURN_MS = 1000;
const FIRST_ATTEMPT_PATIENCE_MS = 5000;
const WRITE_OFF_EVERY_MS = 1000;

/** Sends one endpoint's queue for as long as it moves, under a lease that the caller has taken. */
export class Drain {
  /** Waiting for new events. */
  lingering = false;
  hasSent = false;
  wasAskedToLeave = false;
  readonly #startedAt = performance.now();
  #stopped = false;
  readonly #bell = new Bell();
  readonly #ledger: Ledger;
  readonly #occupancy: Occupancy;
  readonly #dispatcher: Dispatcher;
  #reader: QueueReader;
  /** When to write off the next chunk; undefined when nothing is left to write off. */
  #writeOffAt: number | undefined = 0;

  constructor(
    private readonly engine: Engine,
    public endpoint: Endpoint,
    readonly brief: boolean,
  ) {
    this.#ledger = new Ledger(engine);
    this.#occupancy = new Occupancy(engine.store);
    this.#dispatcher = new Dispatcher(engine, this.#ledger, this.#occupancy, this.#bell);
    this.#reader = new QueueReader(engine, endpoint);
  }

  get #timeLeftMs(): number {
    const turnMs = this.brief ? BRIEF_TURN_MS : this.engine.drains.turnMs;
    return this.#startedAt + turnMs - performance.now();
  }

  async run(): Promise<void> {
    try {
      while (!this.#stopped && this.#timeLeftMs > 0) {
        this.#bell.reset();
        await this.#look();
        if (this.wasAskedToLeave) return;
        const sent = await this.#sendNext();
        const wroteOff = this.#writeOffAt !== undefined && (await this.#writeOff(sent));
        if (!sent && !wroteOff && !(await this.#wait())) return;
      }
    } finally {
      await this.#dispatcher.settle();
    }
  }

  stop(): void {
    this.#stopped = true;
    this.#bell.ring();
  }

  /** Something may have changed. `head` is where the queue's last run starts, if that is the news. Tells if it was. */
  nudge(head?: number): boolean {
    const isNews = this.#reader.expectMore(head);
    if (isNews) this.#bell.ring();
    return isNews;
  }

  /** Wakes the drain if the endpoint is not as it last saw it. */
  compare(latest: Endpoint | undefined): void {
    const { revision, wakes, term } = this.endpoint;
    this.wasAskedToLeave ||= latest?.askedToLeave === term;
    if (latest?.revision !== revision || latest.wakes !== wakes || latest.term !== term) this.nudge();
  }

  offer(offer: Offer): boolean {
    const accepted = this.#reader.accept(offer);
    if (accepted) this.#bell.ring();
    return accepted;
  }

  noteSent(deliveryId: string): void {
    this.#occupancy.remove(deliveryId);
    this.#bell.ring();
  }

  async #look(): Promise<void> {
    const { endpoints } = this.engine.recent;
    const latest = endpoints.peek(this.endpoint._id) ?? (await endpoints.read(this.endpoint._id));
    if (!latest || latest.term > this.endpoint.term) throw new LeaseLost();
    this.wasAskedToLeave ||= latest.askedToLeave === this.endpoint.term;
    // A read that was sent before the lease was taken may come back after it.
    if (latest.term === this.endpoint.term && latest.revision >= this.endpoint.revision) this.endpoint = latest;
    if (this.endpoint.revision !== this.#reader.endpoint.revision) await this.#startOver();
    if (!this.#occupancy.isCurrentFor(this.endpoint)) await this.#occupancy.read(this.endpoint);
  }

  async #startOver(): Promise<void> {
    await this.#dispatcher.settle();
    this.#reader = new QueueReader(this.engine, this.endpoint);
    this.#writeOffAt = 0;
  }

  async #sendNext(): Promise<boolean> {
    const { endpoint } = this;
    const cuts: Cut[] = [];
    const wanted = Math.min(roomFor(endpoint, this.#occupancy), this.#dispatcher.appetiteFor(endpoint));
    while (cuts.length < wanted) {
      const cut = await this.#reader.cut();
      if (!cut) break;
      cuts.push({ ...cut, endpoint });
    }
    const [first, ...rest] = cuts;
    if (first && !(await this.#dispatcher.dispatch([first, ...rest]))) await this.#startOver();
    this.hasSent ||= first !== undefined;
    return first !== undefined;
  }

  /** New events need not wait until a large skipped backlog is all in the log, so the two take turns. */
  async #writeOff(busy: boolean): Promise<boolean> {
    if (busy && performance.now() < (this.#writeOffAt ?? 0)) return false;
    const more = await writeOffChunk(this.engine, this.endpoint, this.#ledger);
    this.#writeOffAt = more ? performance.now() + WRITE_OFF_EVERY_MS : undefined;
    return more;
  }

  /** Tells whether to carry on. No drain stays open across a retry wait. */
  async #wait(): Promise<boolean> {
    const { endpoint } = this;
    const occupancy = this.#occupancy;
    if (!isSending(endpoint) || roomFor(endpoint, { first: 0, later: occupancy.later }) === 0) return false;
    const hasRoom = roomFor(endpoint, occupancy) > 0;
    const lingerMs = hasRoom && !this.brief && this.engine.drains.hasRoomToLinger ? LINGER_MS : 0;
    const waitMs = Math.max(lingerMs, occupancy.first > 0 ? FIRST_ATTEMPT_PATIENCE_MS : 0);
    this.lingering = hasRoom;
    const rung = await this.#bell.wait(Math.min(waitMs, this.#timeLeftMs));
    this.lingering = false;
    return rung;
  }
}
