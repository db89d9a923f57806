import { chatText, type Piece } from './chat-text.ts';
import { eventOf, type Format } from './format.ts';

const MOST_LENGTH = 2000;
const SUPPRESS_EMBEDS = 4;

/** What Discord would take for markup here: anywhere, as the start of a list, or as the name of an emoji. */
const MARKUP = /[\\*_~`|<>#[\]]|(?<=^ *)-|(?<=^ *\d+)\.(?=\s)|:(?=[\d_+-]*[a-z][\w+-]{0,40}:)/my;
/** Nothing pings, but these would still look as if they did. An address such as ops@here.example does not. */
const MENTION = /(?<=<)@|@(?=everyone|here)(?![\w-]*\.\w)/y;
/** A bare link runs on to the next space, but for such punctuation. */
const LINK_END = /[.,:;]*(\s|$)/y;

function isAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

function escapeOf({ piece, isLink, text, at }: Piece): string {
  // A backslash would become part of a link. Discord shows one in angle brackets without them.
  if (isLink) return isAt(LINK_END, text, at + piece.length) && !piece.endsWith(')') ? piece : `<${piece}>`;
  if (isAt(MENTION, text, at)) return '@\u200b';
  return isAt(MARKUP, text, at) ? `\\${piece}` : piece;
}

export const discord: Format = {
  body(message) {
    const content = chatText(eventOf(message), MOST_LENGTH, escapeOf);
    return Buffer.from(JSON.stringify({ content, allowed_mentions: { parse: [] }, flags: SUPPRESS_EMBEDS }));
  },
};

/** Without `wait=true`, Discord answers 204 even if it then drops the message. */
export function withWait(url: string): string {
  const [, path, query = ''] = /^([^?#]*)\??([^#]*)/.exec(url) ?? [];
  const others = query.split('&').filter((pair) => pair && !/^wait(=|$)/.test(pair));
  return `${path}?${[...others, 'wait=true'].join('&')}`;
}
