import { occurredAt } from '../../model/event.ts';
import { toJsonBytes } from '../../model/raw-json.ts';
import { eventOf, type Format } from './format.ts';

/** Version 1.0, in structured mode. */
export const cloudevents: Format = {
  contentType: 'application/cloudevents+json',
  body(message, { brand }) {
    const event = eventOf(message);
    const { id, type, data } = event;
    const source = `/${brand.toLowerCase()}`;
    return toJsonBytes({
      specversion: '1.0',
      id,
      source,
      type,
      time: occurredAt(event),
      datacontenttype: 'application/json',
      data,
    });
  },
};
