import { chatText } from './chat-text.ts';
import { eventOf, type Format } from './format.ts';

/** Slack splits a message at 4,000 characters, and takes 3,000 in a block. */
const MOST_LENGTH = 3000;
/** Mentions and links are made with these. */
const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

export const slack: Format = {
  body(message) {
    const text = chatText(eventOf(message), MOST_LENGTH, ({ piece }) =>
      piece.replace(/[&<>]/g, (character) => ESCAPES[character] as string),
    );
    return Buffer.from(JSON.stringify({ text, mrkdwn: false, unfurl_links: false, unfurl_media: false }));
  },
};
