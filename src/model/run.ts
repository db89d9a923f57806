import type { EndpointRef } from './endpoint.ts';
import type { EventHead } from './event.ts';
import { type AccountKey, newRunId } from './ids.ts';

export interface Entry {
  position: number;
  seq: number;
  size: number;
}

/** A stretch of one endpoint's queue, written in one commit. */
export interface Run {
  _id: string;
  account: AccountKey;
  endpoint: string;
  /** The alert that these events matched. A batch never mixes alerts. */
  alert?: string;
  entries: Entry[];
  /** The first entry's position. */
  head: number;
  count: number;
  /** The commits that its events came from: how an event finds the queues that it waits in. */
  commits: number[];
  /** A replayed delivery, which goes again with the same events and no others. */
  alone?: true;
  queuedAt: Date;
  /** How workers of 0.2.0 find new work, during an upgrade. */
  fresh?: true;
}

/** Cutting a delivery rewrites its run, so runs stay short. */
const MAX_RUN_LENGTH = 100;

export type Queueable = Pick<EventHead, 'seq' | 'size' | 'commit'>;

/** Collects entries into runs, by endpoint and alert. Positions must rise. */
export class RunBuilder {
  readonly runs: Run[] = [];
  readonly #open = new Map<string, Run>();
  readonly #queuedAt = new Date();

  constructor(private readonly alone = false) {}

  add(endpoint: EndpointRef, alert: string | undefined, position: number, { seq, size, commit }: Queueable): void {
    const lane = alert ? endpoint._id + alert : endpoint._id;
    let run = this.#open.get(lane);
    if (!run || (run.count === MAX_RUN_LENGTH && !this.alone)) {
      run = {
        _id: newRunId(),
        account: endpoint.account,
        endpoint: endpoint._id,
        ...(alert && { alert }),
        ...(this.alone && { alone: true }),
        entries: [],
        head: position,
        count: 0,
        commits: [],
        queuedAt: this.#queuedAt,
        fresh: true,
      };
      this.#open.set(lane, run);
      this.runs.push(run);
    }
    run.count = run.entries.push({ position, seq, size });
    if (run.commits.at(-1) !== commit) run.commits.push(commit);
  }
}

/** An entry, with the run that it stands in. */
export interface Queued extends Entry {
  run: Run;
}

/** Leaves room for the envelope within 1 MiB. */
const MAX_BATCH_BYTES = 1024 * 1024 - 2048;

/** How many entries from the head of a queue go in one delivery. */
export function deliveryLength(queued: readonly Queued[], mostEvents: number): number {
  const head = queued[0];
  let bytes = 0;
  let length = 0;
  for (const { run, size } of queued) {
    bytes += size;
    const keptApart = run !== head?.run && (run.alone || head?.run.alone);
    if (length > 0 && (length === mostEvents || bytes > MAX_BATCH_BYTES || keptApart)) break;
    length++;
  }
  return length;
}
