const AROUND = 60;
const BACKSLASH = 0x5c;
const CONTROLS: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

/** Where some text was found, with what stands around it. */
export interface Match {
  before: string;
  text: string;
  after: string;
}

/** Keeps every letter's length, so that a place in the result is the same place in the text. */
const fold = (text: string) => text.replaceAll('İ', 'i').toLowerCase().replaceAll('ς', 'σ');

/** Of the character code of a digit, or of a letter from a to f in either case. */
const hexValue = (code: number) => (code & 0xf) + (code > 0x40 ? 9 : 0);

/** Many languages write `é` as `\u00e9`, and `/` as `\/`. */
function unescaped(json: string): string {
  // A loop over code units, as a call for each of a megabyte's escapes is many times slower.
  // The dashboard runs this too, so it uses no Buffer.
  const units = new Uint8Array(2 * json.length);
  let bytes = 0;
  for (let at = 0; at < json.length; at++) {
    let unit = json.charCodeAt(at);
    if (unit === BACKSLASH) {
      const letter = json.charAt(++at);
      if (letter === 'u') {
        unit = 0;
        for (const last = at + 4; at < last; ) unit = unit * 16 + hexValue(json.charCodeAt(++at));
      } else unit = (CONTROLS[letter] ?? letter).charCodeAt(0);
    }
    units[bytes++] = unit & 0xff;
    units[bytes++] = unit >> 8;
  }
  return new TextDecoder('utf-16le', { ignoreBOM: true }).decode(units.subarray(0, bytes));
}

/** Finds literal text in any letter case. */
function plainFinder(wanted: string): (text: string) => Match | undefined {
  const folded = fold(wanted);
  return (text) => {
    const start = fold(text).indexOf(folded);
    if (start === -1) return undefined;
    const end = start + folded.length;
    const part = (from: number, to: number) => text.slice(Math.max(0, from), to).toWellFormed();
    return { before: part(start - AROUND, start), text: part(start, end), after: part(end, end + AROUND) };
  };
}

/** The same in JSON, however its strings are escaped. */
export function textFinder(wanted: string): (json: string) => Match | undefined {
  const find = plainFinder(wanted);
  return (json) =>
    json.includes('\\') ? (find(unescaped(json)) ?? (wanted.includes('\\') ? find(json) : undefined)) : find(json);
}

/** The fields of an event that a search looks in, in this order. */
export const SEARCHED_FIELDS = ['data', 'text', 'tags', 'ordering_key', 'idempotency_key'] as const;
type SearchedField = (typeof SEARCHED_FIELDS)[number];

export type Found = Match & { field: SearchedField };

export function eventFinder(wanted: string) {
  const [inJson, inText] = [textFinder(wanted), plainFinder(wanted)];
  return (event: Partial<Record<SearchedField, string | string[] | null | undefined>>): Found | undefined => {
    for (const field of SEARCHED_FIELDS) {
      for (const value of [event[field] ?? []].flat()) {
        const match = (field === 'data' ? inJson : inText)(value);
        if (match) return { ...match, field };
      }
    }
    return undefined;
  };
}
