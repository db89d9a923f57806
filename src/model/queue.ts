import type { EndpointRef } from './endpoint.ts';
import type { EventHead } from './event.ts';
import { type AccountKey, newSegmentId } from './ids.ts';

export interface Entry {
  position: number;
  seq: number;
  size: number;
}

/** A stretch of one endpoint's queue, written in one commit. */
export interface QueueSegment {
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

/** Taking a delivery rewrites its segment, so segments stay short. */
const MAX_SEGMENT_LENGTH = 100;

export type Queueable = Pick<EventHead, 'seq' | 'size' | 'commit'>;

/** Collects entries into segments, by endpoint and alert. Positions must rise. */
export class SegmentBuilder {
  readonly segments: QueueSegment[] = [];
  readonly #open = new Map<string, QueueSegment>();
  readonly #queuedAt = new Date();

  constructor(private readonly alone = false) {}

  add(endpoint: EndpointRef, alert: string | undefined, position: number, { seq, size, commit }: Queueable): void {
    const lane = alert ? endpoint._id + alert : endpoint._id;
    let segment = this.#open.get(lane);
    if (!segment || (segment.count === MAX_SEGMENT_LENGTH && !this.alone)) {
      segment = {
        _id: newSegmentId(),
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
      this.#open.set(lane, segment);
      this.segments.push(segment);
    }
    segment.count = segment.entries.push({ position, seq, size });
    if (segment.commits.at(-1) !== commit) segment.commits.push(commit);
  }
}

/** An entry, with the segment that it stands in. */
export interface Queued extends Entry {
  segment: QueueSegment;
}

/** Leaves room for the envelope within 1 MiB. */
const MAX_BATCH_BYTES = 1024 * 1024 - 2048;

/** How many entries from the head of a queue go in one delivery. */
export function deliveryLength(queued: readonly Queued[], mostEvents: number): number {
  const head = queued[0];
  let bytes = 0;
  let length = 0;
  for (const { segment, size } of queued) {
    bytes += size;
    const keptApart = segment !== head?.segment && (segment.alone || head?.segment.alone);
    if (length > 0 && (length === mostEvents || bytes > MAX_BATCH_BYTES || keptApart)) break;
    length++;
  }
  return length;
}
