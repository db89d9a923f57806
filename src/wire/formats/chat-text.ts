import type { LiveEvent } from '../../model/event.ts';

/** More than any chat message can show. */
const MOST_DATA_BYTES = 16 * 1024;
/** A link, without the punctuation that follows it in a sentence, or else one character. */
const PIECE =
  /(?<link>(?<![\p{L}\p{N}])https?:\/\/(?:[^\s<>"`\\()]|\([^\s<>"`\\()]{0,200}\)){1,1500}(?<![.,:;'!?\]]))|./gsu;

export interface Piece {
  piece: string;
  isLink: boolean;
  /** The whole text, and where the piece starts in it. */
  text: string;
  at: number;
}

/** The event's `text`, or its type and data, escaped and then cut to fit. The cut splits no character, escape or link. */
export function chatText(event: LiveEvent, mostLength: number, escapeOf: (piece: Piece) => string): string {
  const text = event.text?.trim() || `${event.type}\n${event.data.toString('utf8', 0, MOST_DATA_BYTES)}`;
  let result = '';
  let withRoomForMore = '';
  for (const { 0: piece, index: at, groups } of text.matchAll(PIECE)) {
    result += escapeOf({ piece, isLink: Boolean(groups?.link), text, at });
    if (result.length > mostLength) return `${withRoomForMore}…`;
    if (result.length < mostLength) withRoomForMore = result;
  }
  return result;
}
