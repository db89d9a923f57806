import { chatText } from './chat-text.ts';
import { eventOf, type Format } from './format.ts';

const MOST_LENGTH = 2000;
const MARKDOWN = /[\\*_~`|<>#[\]-]/;
const SUPPRESS_EMBEDS = 4;

/** A space without width keeps `@everyone` from even looking like a mention. */
const escapeOf = (character: string) => (character === '@' ? '@\u200b' : character.replace(MARKDOWN, '\\$&'));

export const discord: Format = {
  body(message) {
    const content = chatText(eventOf(message), MOST_LENGTH, escapeOf);
    return Buffer.from(JSON.stringify({ content, allowed_mentions: { parse: [] }, flags: SUPPRESS_EMBEDS }));
  },
};
