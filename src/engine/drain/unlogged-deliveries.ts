import type { Delivery } from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import type { Queued } from '../../model/queue.ts';
import type { Leaving } from '../../store/leases.ts';
import type { NewDelivery, Transferred } from '../log/requests.ts';
import type { DeliveryLogWriter } from '../log/writer.ts';
import { Batcher } from '../support/batcher.ts';

const WRITE_AT = 128;

type Request = { deliveries: NewDelivery[]; parking?: Queued[]; leaving?: Leaving };

/** The deliveries that a drain has made and not yet logged. They are logged in order, one write at a time. */
export class UnloggedDeliveries {
  /** Sent, and waiting to be logged with others. */
  #waiting: NewDelivery[] = [];
  #count = 0;
  #failure: unknown;
  readonly #writes = new Batcher<Request, Transferred>({ run: (requests) => this.#write(requests) });

  constructor(
    private readonly writer: DeliveryLogWriter,
    /** Gives the endpoint as the drain last saw it. */
    private readonly endpoint: () => Endpoint,
  ) {}

  /** How many a crash would repeat. Throws if an earlier write has failed for good. */
  get count(): number {
    if (this.#failure) throw this.#failure;
    return this.#count;
  }

  /** Logs a delivery that was sent, soon. */
  add(sent: NewDelivery): void {
    this.#count++;
    const waiting = this.#waiting.push(sent);
    // A failure is kept, and thrown at the drain's next step.
    const flush = () => void this.flush().catch(() => {});
    if (waiting === 1) this.writer.nextTick().then(flush);
    if (waiting === WRITE_AT) flush();
  }

  /** Logs deliveries now, after those that wait. Gives each as it was stored, or undefined if it stays queued. */
  async store(deliveries: NewDelivery[]): Promise<(Delivery | undefined)[]> {
    return (await this.#writes.add({ deliveries })).stored;
  }

  /** Tells whether it parked them. It does not if the endpoint has changed. */
  async park(parking: Queued[]): Promise<boolean> {
    return (await this.#writes.add({ deliveries: [], parking })).parked === true;
  }

  async flush(): Promise<void> {
    await this.#writes.add({ deliveries: [] });
  }

  /** Logs what waits and lets go of the lease, in one write. */
  release(leaving: Leaving): Promise<Transferred> {
    return this.#writes.add({ deliveries: [], leaving });
  }

  async #write(requests: Request[]): Promise<Transferred[]> {
    if (this.#failure) throw this.#failure;
    const sent = this.#waiting;
    this.#waiting = [];
    const deliveries = [...sent, ...requests.flatMap((request) => request.deliveries)];
    const leaving = requests.find((request) => request.leaving)?.leaving;
    const parking = requests.find((request) => request.parking)?.parking;
    if (deliveries.length === 0 && !leaving && !parking) return requests.map(() => ({ stored: [], released: false }));
    try {
      const { stored, ...rest } = await this.writer.transfer({
        endpoint: this.endpoint(),
        deliveries,
        parking,
        leaving,
      });
      this.#count -= sent.length;
      const asked = stored.slice(sent.length);
      return requests.map((request) => ({ stored: asked.splice(0, request.deliveries.length), ...rest }));
    } catch (error) {
      this.#failure = error;
      throw error;
    }
  }
}
