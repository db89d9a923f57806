import { hash } from 'node:crypto';
import type { Logger } from 'pino';
import type { Endpoint } from '../../model/endpoint.ts';
import type { AccountKey } from '../../model/ids.ts';
import { invalid, Refusal } from '../../model/refusal.ts';
import { eventOf, type Message } from '../../wire/formats/format.ts';
import { renderBody } from '../../wire/render.ts';
import type { Job } from '../../wire/transform/job.ts';
import { readOutput, type Transformed } from '../../wire/transform/output.ts';
import { ScriptThreads } from './script-threads.ts';

const busy = () => new Refusal('rate_limited', "This account's transformations are busy.", { retryAfterSeconds: 2 });

/** Applies customers' scripts to messages. */
export class Transformer {
  readonly #threads = new ScriptThreads();

  constructor(
    private readonly brand: string,
    private readonly log: Logger,
  ) {}

  /** Refuses a script that does not compile, or has no handler. */
  async check(account: AccountKey, script: string): Promise<void> {
    const result = await this.#threads.run(account, { script });
    if (!result) throw busy();
    if ('problem' in result) throw invalid('transformation', `cannot be used. ${result.problem}`);
  }

  /** What the endpoint's script makes of a message. Undefined if the account got no turn in time. It never rejects. */
  async apply(endpoint: Endpoint, message: Message, { keepsLogs = false } = {}): Promise<Transformed | undefined> {
    try {
      const result = await this.#threads.run(endpoint.account, { ...this.#jobOf(endpoint, message), keepsLogs });
      if (!result) return undefined;
      const transformed =
        'problem' in result ? { problem: result.problem } : readOutput(result.output, endpoint, this.brand);
      return { ...transformed, logs: result.logs };
    } catch (error) {
      this.log.error({ err: error, endpoint_id: endpoint._id }, 'a transformation could not be run');
      return { problem: "It could not be run. The cause is in the sender's own log." };
    }
  }

  /** The same for a person who is waiting, with what the script wrote to `console`. */
  async applyNow(endpoint: Endpoint, message: Message): Promise<Transformed> {
    const transformed = await this.apply(endpoint, message, { keepsLogs: true });
    if (!transformed) throw busy();
    return transformed;
  }

  close(): Promise<void> {
    return this.#threads.close();
  }

  #jobOf(endpoint: Endpoint, message: Message): Job {
    const { id, type, createdAt, transformationParams: params = '{}' } = eventOf(message);
    const digest = hash('sha256', id, 'buffer');
    const payload = renderBody(this.brand, endpoint.format, message, createdAt).toString();
    const seed = [0, 4, 8, 12].map((at) => digest.readInt32LE(at));
    const input = { eventType: type, payload, params, url: endpoint.url, time: createdAt.getTime(), seed };
    return { script: endpoint.transformation as string, input };
  }
}
