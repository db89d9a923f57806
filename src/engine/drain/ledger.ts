import { withoutResponse } from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import type { Entry, Run } from '../../model/run.ts';
import { isDuplicateKey, Superseded } from '../../store/transaction.ts';
import { recordRecovery } from '../attempt/record.ts';
import type { Engine } from '../engine.ts';
import { Rounds } from '../support/rounds.ts';
import type { Cut } from './reader.ts';

/** Another drain has taken the endpoint, or the endpoint is gone. */
export class LeaseLost extends Error {
  override name = 'LeaseLost';
}

interface Line {
  cut: Omit<Cut, 'events'>;
  /** Its request is out, so it is logged whatever has changed since. */
  attempted: boolean;
  stored?: boolean;
}

/** The most that a crash can repeat. */
const MAX_UNLOGGED = 256;
const WRITE_AT = 128;
const MOST_LAG_MS = 700;

/** Moves cut deliveries from the queue to the log, many in one transaction, fenced by the drain's lease. */
export class Ledger {
  #lines: Line[] = [];
  #unlogged = 0;
  #timer: NodeJS.Timeout | undefined;
  #failure: unknown;
  readonly #rounds = new Rounds(() => this.#writeLines());

  constructor(private readonly engine: Engine) {}

  /** Stores deliveries now. Unless they were attempted, a change to the endpoint leaves them queued: then false. */
  async store(cuts: Line['cut'][], attempted = false): Promise<boolean> {
    const lines: Line[] = cuts.map((cut) => ({ cut, attempted }));
    this.#lines = this.#lines.concat(lines);
    this.#unlogged += lines.length;
    await this.flush();
    return lines.every((line) => line.stored);
  }

  /** Logs a sent delivery soon, with others. */
  note({ endpoint, queued, delivery }: Cut): void {
    this.#unlogged++;
    const flushQuietly = () => this.flush().catch(() => {});
    if (this.#lines.push({ cut: { endpoint, queued, delivery }, attempted: true }) === WRITE_AT) flushQuietly();
    // On a beat that all ledgers share, so that their writes go together.
    else this.#timer ??= setTimeout(flushQuietly, MOST_LAG_MS - (Date.now() % MOST_LAG_MS));
  }

  /** Whether one more delivery may go, beside those in flight, before the log catches up. */
  hasRoom(inFlight: number): boolean {
    if (this.#failure) throw this.#failure;
    return this.#unlogged + inFlight < MAX_UNLOGGED;
  }

  flush(): Promise<void> {
    return this.#rounds.join();
  }

  async #writeLines(): Promise<void> {
    const lines = this.#lines;
    this.#lines = [];
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#failure) throw this.#failure;
    try {
      if (lines[0]) await this.#write(lines, lines[0].cut.endpoint);
      this.#unlogged -= lines.length;
    } catch (error) {
      const about = { err: error, endpoint_id: lines[0]?.cut.endpoint._id };
      if (lines.some((line) => line.attempted))
        this.engine.log.warn(about, 'deliveries that were not logged will be sent again');
      this.#failure = error;
      throw error;
    }
  }

  async #write(lines: Line[], endpoint: Endpoint): Promise<void> {
    const { scribe, background, recent } = this.engine;
    const left = entriesLeft(lines);
    const transfer = { endpoint, left, deliveries: lines.map(({ cut }) => cut.delivery) };
    try {
      await background.insist(() => scribe.write(transfer));
    } catch (error) {
      if (error instanceof Superseded) return this.#writeAttempted(lines, endpoint);
      // Ids come from the queue, so these very deliveries are stored: a commit went through and its reply was lost.
      if (!isDuplicateKey(error)) throw error;
    }
    for (const [run, entries] of left) run.entries = entries;
    for (const line of lines) line.stored = true;

    const succeeded = lines.some(({ cut }) => cut.delivery.status === 'sent');
    if (succeeded && (await recent.endpoints.get(endpoint._id))?.failingSince)
      await recordRecovery(this.engine, endpoint);
  }

  /** The endpoint changed. What was sent is still logged, without the responses to events erased meanwhile. */
  async #writeAttempted(lines: Line[], stale: Endpoint): Promise<void> {
    const { store, recent, background } = this.engine;
    const endpoint = await background.insist(() => recent.endpoints.read(stale._id));
    if (endpoint?.term !== stale.term || endpoint.revision === stale.revision) throw new LeaseLost();
    const attempted = lines.filter((line) => line.attempted);
    if (attempted.length === 0) return;

    const seqs = attempted.flatMap(({ cut }) => cut.delivery.seqs);
    const heads = await background.insist(() => store.events.liveHeadsWithSeqs(endpoint.account, seqs));
    const live = new Set(heads.map(({ seq }) => seq));
    for (const { delivery } of attempted.map(({ cut }) => cut)) {
      if (delivery.seqs.every((seq) => live.has(seq))) continue;
      delivery.erased = true;
      delivery.attempts = delivery.attempts.map(withoutResponse);
    }
    await this.#write(attempted, endpoint);
  }
}

function entriesLeft(lines: Line[]): Map<Run, Entry[]> {
  const taken = new Map<Run, Set<number>>();
  for (const { run, position } of lines.flatMap(({ cut }) => cut.queued)) {
    taken.set(run, (taken.get(run) ?? new Set<number>()).add(position));
  }
  return new Map(
    [...taken].map(([run, positions]) => [run, run.entries.filter(({ position }) => !positions.has(position))]),
  );
}
