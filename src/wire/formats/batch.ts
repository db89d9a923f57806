import { feedItem } from '../../model/event.ts';
import { toJsonBytes } from '../../model/raw-json.ts';
import { counted, oneLine } from '../../model/text.ts';
import type { Format } from './format.ts';

const TEST_TEXT = 'This is a test.';

export const batch: Format = {
  holdsMany: true,
  body({ deliveryId, events, alert, test = false }, { now }) {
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
  },
};
