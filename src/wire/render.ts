import type { Endpoint } from '../model/endpoint.ts';
import type { LiveEvent } from '../model/event.ts';
import { batch } from './formats/batch.ts';
import { cloudevents } from './formats/cloudevents.ts';
import { discord, withWait } from './formats/discord.ts';
import { event, raw } from './formats/event.ts';
import type { Format, Message } from './formats/format.ts';
import { slack } from './formats/slack.ts';

const FORMATS: Record<Endpoint['format'], Format> = { event, raw, batch, cloudevents, slack, discord };

/** What a request's headers tell of it. The log knows all of this without the events. */
export interface Subject {
  endpointId: string;
  deliveryId: string;
  attempt: number;
  /** The first event. */
  event: Pick<LiveEvent, 'id' | 'type'> | undefined;
}

/** All of a request's own headers but the signature's, and the id that receivers deduplicate on. */
export function identify(brand: string, format: Endpoint['format'], subject: Subject) {
  const { endpointId, deliveryId, attempt, event: first } = subject;
  const { contentType = 'application/json', holdsMany } = FORMATS[format];
  const headers: Record<string, string> = { 'Content-Type': contentType, 'User-Agent': `${brand}-Webhook/1` };
  if (holdsMany || !first)
    return { id: deliveryId, headers: Object.assign(headers, { [`X-${brand}-Delivery`]: deliveryId }) };
  headers[`${brand}-Endpoint`] = endpointId;
  headers[`${brand}-Event`] = first.type;
  headers[`${brand}-Delivery`] = first.id;
  headers[`${brand}-Attempt`] = String(attempt);
  return { id: first.id, headers };
}

export const renderBody = (brand: string, format: Endpoint['format'], message: Message, now: Date) =>
  FORMATS[format].body(message, { brand, now });

export const urlFor = (format: Endpoint['format'], url: string) => (format === 'discord' ? withWait(url) : url);
