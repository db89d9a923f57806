const AROUND = 60;
const ESCAPE = /\\(u[0-9a-fA-F]{4}|.)/g;

/** Where some text was found, with what stands around it. */
export interface Match {
  before: string;
  text: string;
  after: string;
}

/** Keeps every letter's length, so that a place in the result is the same place in the text. */
const fold = (text: string) => text.replaceAll('İ', 'i').toLowerCase().replaceAll('ς', 'σ');

/** Many languages write `é` as `\u00e9`, and `/` as `\/`. */
const unescaped = (json: string) => json.replace(ESCAPE, (sequence) => JSON.parse(`"${sequence}"`));

/** Finds literal text in JSON, in any letter case, however its strings are escaped. */
export function textFinder(wanted: string): (json: string) => Match | undefined {
  const folded = fold(wanted);
  function find(text: string): Match | undefined {
    const start = fold(text).indexOf(folded);
    if (start === -1) return undefined;
    const end = start + folded.length;
    const part = (from: number, to: number) => text.slice(Math.max(0, from), to).toWellFormed();
    return { before: part(start - AROUND, start), text: part(start, end), after: part(end, end + AROUND) };
  }
  return (json) =>
    json.includes('\\') ? (find(unescaped(json)) ?? (wanted.includes('\\') ? find(json) : undefined)) : find(json);
}
