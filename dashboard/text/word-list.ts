// A list as people type it: commas between the items, and quotes around one that holds a comma.

const ITEM = /\s*(?:("(?:[^"\\]|\\.)*")\s*|([^,"\s][^,]*|))(?:,|$)/gy;

/** Undefined if a quote is left open. */
export function readList(text: string): string[] | undefined {
  const found = [...text.matchAll(ITEM)];
  if (found.map(([whole]) => whole).join('') !== text) return undefined;
  try {
    return found.map(([, quoted, bare = '']) => (quoted ? JSON.parse(quoted) : bare.trim())).filter(Boolean);
  } catch {
    return undefined;
  }
}

const needsQuotes = (item: string) => /[,"\p{Cc}]/u.test(item) || item !== item.trim();

export const writeList = (items: string[]) =>
  items.map((item) => (needsQuotes(item) ? JSON.stringify(item) : item)).join(', ');
