import type { AlertLabel } from '../model/alert.ts';
import type { Endpoint } from '../model/endpoint.ts';
import { feedItem, type LiveEvent } from '../model/event.ts';
import { toJsonBytes } from '../model/raw-json.ts';
import { oneLine } from '../model/text.ts';

export interface Message {
  deliveryId: string;
  attempt: number;
  events: LiveEvent[];
  alert?: AlertLabel | undefined;
  test?: boolean;
}

export interface Rendered {
  /** What receivers deduplicate on. */
  id: string;
  headers: Record<string, string>;
  body: Buffer;
}

const TEST_TEXT = 'This is a test.';
const CLOSE = Buffer.from('}');
const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** What a request's headers tell of it. The log knows all of this without the events. */
export interface Subject {
  endpointId: string;
  deliveryId: string;
  attempt: number;
  /** The first event. */
  event: Pick<LiveEvent, 'id' | 'type'> | undefined;
}

export function identify(brand: string, format: Endpoint['format'], subject: Subject): Omit<Rendered, 'body'> {
  const { endpointId, deliveryId, attempt, event } = subject;
  if (format === 'batch' || !event) return { id: deliveryId, headers: { [`X-${brand}-Delivery`]: deliveryId } };
  const headers = {
    [`${brand}-Endpoint`]: endpointId,
    [`${brand}-Event`]: event.type,
    [`${brand}-Delivery`]: event.id,
    [`${brand}-Attempt`]: String(attempt),
  };
  return { id: event.id, headers };
}

function batchBody({ deliveryId, events, alert, test = false }: Message, now: Date): Buffer {
  const contents = test ? 'Test' : counted(events.length, alert ? 'alert' : 'event');
  return toJsonBytes({
    delivery: deliveryId,
    test,
    sent_at: `${now.toISOString().slice(0, 19)}+00:00`,
    alert: alert ?? null,
    title: alert ? `${oneLine(alert.name)} · ${contents}` : contents,
    // Chat tools refuse a message with no text, which a real batch never is.
    text: test ? TEST_TEXT : events.map((event) => oneLine(event.text || event.type)).join('\n'),
    events: events.map(feedItem),
  });
}

export function renderBody(format: Endpoint['format'], message: Message, now: Date): Buffer {
  const [event] = message.events;
  if (format === 'batch' || !event) return batchBody(message, now);
  if (format === 'raw') return event.data;
  // Ids and types hold nothing that JSON escapes.
  const open = `{"id":"${event.id}","type":"${event.type}","created_at":"${event.createdAt.toISOString()}","data":`;
  return Buffer.concat([Buffer.from(open), event.data, CLOSE]);
}

export function render(
  brand: string,
  { _id: endpointId, format }: Pick<Endpoint, '_id' | 'format'>,
  message: Message,
  now: Date,
): Rendered {
  const { deliveryId, attempt, events } = message;
  const { id, headers } = identify(brand, format, { endpointId, deliveryId, attempt, event: events[0] });
  return { id, headers, body: renderBody(format, message, now) };
}
