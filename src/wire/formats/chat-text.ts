import type { LiveEvent } from '../../model/event.ts';

/** More than any chat message can show. */
const MOST_DATA_BYTES = 16 * 1024;

/** The event's `text`, or its type and data, escaped and then cut to fit. The cut never splits a character or an escape. */
export function chatText(
  { text, type, data }: LiveEvent,
  mostLength: number,
  escapeOf: (character: string) => string,
): string {
  let result = '';
  for (const character of text?.trim() || `${type}\n${data.toString('utf8', 0, MOST_DATA_BYTES)}`) {
    const escaped = escapeOf(character);
    if (result.length + escaped.length >= mostLength) return `${result}…`;
    result += escaped;
  }
  return result;
}
