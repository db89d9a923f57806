import type { AlertLabel } from '../../model/alert.ts';
import type { LiveEvent } from '../../model/event.ts';

export interface Message {
  deliveryId: string;
  attempt: number;
  events: LiveEvent[];
  alert?: AlertLabel | undefined;
  test?: boolean;
}

/** A shape of body. Given the same message, it gives the same bytes, but for any time of sending that it holds. */
export interface Format {
  /** By default `application/json`. */
  contentType?: string;
  /** Its requests are known by their delivery's id, and not by an event's. */
  holdsMany?: true;
  body(message: Message, context: { brand: string; now: Date }): Buffer;
}

/** For the formats that hold one event. Sending only the first of several would lose the rest. */
export function eventOf({ events }: Message): LiveEvent {
  if (events.length > 1) throw new Error('This delivery holds several events, which only a batch can carry.');
  return events[0] as LiveEvent;
}
