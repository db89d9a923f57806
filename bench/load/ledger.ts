import type { Arrival } from '../receiver/protocol.ts';
import { now, until } from '../support/clock.ts';

const STALL_MS = 120_000;

export interface Sent {
  number: number;
  /** When it should have been published. */
  dueAt: number;
  /** Its place in publish order, from the sender's reply. */
  seq?: number;
  orderingKey?: string;
}

/** One load's share of the ledger. */
export class Sheet {
  owed = 0;
  readonly arrivals: (Arrival & { event: Sent })[] = [];
}

/** Everything that the receiver is owed, over the whole run, so that even a late repeat is caught. */
export class Ledger {
  arrived = 0;
  #lastNumber = 0;
  #fault: string | undefined;
  readonly #owed = new Map<string, { event: Sent; sheet: Sheet }>();

  /** Called before publishing, since an event may arrive before its 202 does. */
  owe(sheet: Sheet, paths: string[], dueAt: number): Sent {
    const event = { number: ++this.#lastNumber, dueAt };
    for (const path of paths) this.#owed.set(`${event.number}${path}`, { event, sheet });
    sheet.owed += paths.length;
    return event;
  }

  noteArrival(arrival: Arrival): void {
    const key = `${arrival.number}${arrival.path}`;
    const debt = this.#owed.get(key);
    if (debt) {
      this.#owed.delete(key);
      this.arrived++;
      debt.sheet.arrivals.push({ ...arrival, event: debt.event });
    } else {
      this.noteFault(`event ${arrival.number} reached ${arrival.path} twice, or was not meant for it`);
    }
  }

  noteFault(fault: string): void {
    this.#fault ??= fault;
  }

  /** Waits for all that the sheet is owed, and throws unless it came once each and, if promised, in order. */
  async balance(sheet: Sheet, { ordered }: { ordered: boolean }): Promise<void> {
    const startedAt = now();
    const isComplete = () => {
      const missing = sheet.owed - sheet.arrivals.length;
      const stalled = now() - Math.max(startedAt, sheet.arrivals.at(-1)?.at ?? 0) > STALL_MS;
      if (stalled) this.noteFault(`${missing} of ${sheet.owed} deliveries never arrived`);
      this.#throwFault();
      return missing === 0;
    };
    await until('everything has arrived', isComplete, { everyMs: 20, patienceMs: 3_600_000 });
    if (ordered) this.#checkOrder(sheet);
    this.#throwFault();
  }

  close(): void {
    if (this.#owed.size > 0) this.noteFault(`${this.#owed.size} deliveries never arrived`);
    this.#throwFault();
  }

  #checkOrder({ arrivals }: Sheet): void {
    const latest = new Map<string, number>();
    for (const { path, event } of arrivals) {
      const { seq = 0, number, orderingKey = '' } = event;
      if (seq <= (latest.get(path + orderingKey) ?? 0)) this.noteFault(`event ${number} reached ${path} out of order`);
      latest.set(path + orderingKey, seq);
    }
  }

  #throwFault(): void {
    if (this.#fault) throw new Error(`The ledger does not balance: ${this.#fault}.`);
  }
}
