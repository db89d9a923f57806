/** What the publisher, the receivers and the API's log say happened. Times are milliseconds since the epoch. */
import type { Ending, Status } from '../../src/model/delivery.ts';

export interface Content {
  id: string;
  /** Of the event's `data`. */
  digest: string;
}

/** An event that was answered 202. */
export interface Published extends Content {
  seq: number;
  type: string;
  orderingKey?: string | undefined;
}

export interface Call {
  askedAt: number;
  answeredAt: number;
  events: Published[];
}

export interface Arrival {
  at: number;
  /** By its signature, which gives whole seconds. */
  signedAt: number;
  /** The worker that sent it. */
  sender: string;
  path: string;
  /** What a receiver deduplicates on: the event's id, or a batch's delivery id. */
  message: string;
  /** Of the whole body, less a batch's `sent_at`. */
  digest: string;
  events: Content[];
  /** Which of the endpoint's secrets, if any, verifies it. */
  secret: string | undefined;
  /** The receiver's answer, once it has given one. */
  status?: number;
}

export interface LogRow {
  id: string;
  event_ids: string[];
  status: Status;
  ended_by: Ending | null;
  tries: number;
  next_attempt_at: string | null;
}

/** A crash or a takeover: the only excuse for a repeat. */
export interface Disruption {
  from: number;
  to: number;
}

export interface EndpointRecord {
  name: string;
  ordered: boolean | 'key';
  /** Set if it has no retries, so that every refusal pauses it until a probe. */
  probeMs?: number | undefined;
  /** The most messages that one disruption may repeat. */
  repeatBound: number;
  owed: Published[];
  /** A delete or a resume from now that ended what was unsent, up to this seq. */
  cutOff?: { by: Ending; through: number } | undefined;
  /** Ids of events that a replay queued. These must arrive, whatever the cut-off. */
  replayed: Set<string>;
  disruptions: Disruption[];
  arrivals: Arrival[];
  log: LogRow[];
  backlog: number;
}

export interface AccountRecord {
  name: string;
  calls: Call[];
  feed: (Content & { seq: number })[];
  endpoints: EndpointRecord[];
}

export const isAccepted = ({ status = 0 }: Arrival) => status >= 200 && status < 300;

export const isCutOff = ({ cutOff }: Pick<EndpointRecord, 'cutOff'>, { seq }: Published) =>
  seq <= (cutOff?.through ?? 0);

export const mustArrive = (endpoint: Pick<EndpointRecord, 'cutOff' | 'replayed'>, event: Published) =>
  !isCutOff(endpoint, event) || endpoint.replayed.has(event.id);

export interface Finding {
  rule:
    | 'lost'
    | 'stray'
    | 'altered'
    | 'unsigned'
    | 'order'
    | 'repeat'
    | 'probe'
    | 'step'
    | 'log'
    | 'backlog'
    | 'seq'
    | 'feed';
  detail: string;
}

export function groupBy<Row>(rows: Row[], keysOf: (row: Row) => string[]): Map<string, Row[]> {
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    for (const key of keysOf(row)) if (!groups.get(key)?.push(row)) groups.set(key, [row]);
  }
  return groups;
}
