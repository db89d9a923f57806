import type { Piscina } from 'piscina';
import { builtFile } from '../../../model/built-file.ts';
import type { Turn, Verdict } from './job.ts';

const IDLE_MS = 600_000;
const TURN_CHECKS = 250;
const TURN_BYTES = 256 * 1024;

export interface Check {
  schema: string;
  json: Buffer | string | undefined;
}

interface Waiting extends Check {
  since: number;
  resolve(verdict: Verdict | undefined): void;
  reject(error: unknown): void;
}

/** One thread, on which accounts take short turns in rotation. It starts when needed, and keeps no process alive. */
export class Lane {
  readonly #lines = new Map<string, Waiting[]>();
  #thread: Promise<Piscina<Turn, Verdict[]>> | undefined;
  #isServing = false;

  /** A check may run for `limitMs`, and wait for `patienceMs`. */
  constructor(private readonly times: { limitMs: number; patienceMs: number }) {}

  /** Undefined if its turn did not come in time. */
  run(account: string, check: Check): Promise<Verdict | undefined> {
    return new Promise((resolve, reject) => {
      const line = this.#lines.get(account) ?? [];
      line.push({ ...check, since: performance.now(), resolve, reject });
      this.#lines.set(account, line);
      if (!this.#isServing) void this.#serve();
    });
  }

  async #serve(): Promise<void> {
    this.#isServing = true;
    // An account with more to do goes to the end of the map, where this loop meets it again.
    for (const [account, line] of this.#lines) {
      await this.#takeTurn(line).catch((error) => line.shift()?.reject(error));
      this.#lines.delete(account);
      if (line.length > 0) this.#lines.set(account, line);
    }
    this.#isServing = false;
  }

  async #takeTurn(line: Waiting[]): Promise<void> {
    this.#thread ??= import('piscina').then(
      ({ Piscina }) =>
        new Piscina({
          filename: builtFile('schema-thread.js'),
          minThreads: 0,
          maxThreads: 1,
          idleTimeout: IDLE_MS,
          recordTiming: false,
        }),
    );
    const thread = await this.#thread;
    const { limitMs, patienceMs } = this.times;
    while (line[0] && performance.now() - line[0].since > patienceMs) line.shift()?.resolve(undefined);

    const turn: Turn = { schemas: [], checks: [], limitMs };
    let bytes = 0;
    for (const { schema, json } of line) {
      if (turn.checks.length === TURN_CHECKS || bytes > TURN_BYTES) break;
      if (!turn.schemas.includes(schema)) turn.schemas.push(schema);
      turn.checks.push({ schema: turn.schemas.indexOf(schema), json: json?.toString() });
      bytes += json?.length ?? 0;
    }
    for (const verdict of await thread.run(turn)) line.shift()?.resolve(verdict);
  }
}
