// JSON is handled here as text: parsing it would turn 9007199254740993 into another number, and 2.50 into 2.5.

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]|[^\s"{}[\],:]+/g;

const opens = (token?: string) => token === '{' || token === '[';
const closes = (token?: string) => token === '}' || token === ']';

export interface Piece {
  text: string;
  kind?: 'name' | 'string' | 'literal';
}

/** Like `JSON.parse`, but the values of the named members at that depth come back as their source text. */
export function parseKeepingText(json: string, names: string[] | 'all', atDepth: number): unknown {
  const quoted = names === 'all' ? undefined : names.map((name) => JSON.stringify(name));
  let rewritten = '';
  let copied = 0;
  let depth = 0;
  let keeping = false;
  let previous = '';
  for (const { 0: token, index } of json.matchAll(TOKEN)) {
    if (depth === atDepth && keeping && (token === ',' || token === '}')) {
      rewritten += JSON.stringify(json.slice(copied, index).trim());
      copied = index;
      keeping = false;
    } else if (depth === atDepth && token === ':' && (quoted?.includes(previous) ?? true)) {
      rewritten += json.slice(copied, index + 1);
      copied = index + 1;
      keeping = true;
    }
    if (opens(token)) depth++;
    if (closes(token)) depth--;
    previous = token;
  }
  return JSON.parse(rewritten + json.slice(copied));
}

/** An object's members, each as its source text. `null` has none. */
export const membersOf = (json: string) =>
  new Map<string, string>(Object.entries(parseKeepingText(json, 'all', 1) ?? {}));

/** Like `JSON.stringify`, but the named members hold JSON text already. */
export function stringifyKeepingText(object: object, names: string[]): string {
  const members = Object.entries(object)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${JSON.stringify(name)}:${names.includes(name) ? value : JSON.stringify(value)}`);
  return `{${members.join(',')}}`;
}

/** Indents JSON, changing nothing but the space between its tokens. */
export function layOut(json: string): Piece[] {
  const tokens: string[] = json.match(TOKEN) ?? [];
  let depth = 0;
  const newLine = (change: number) => {
    depth += change;
    return `\n${'  '.repeat(depth)}`;
  };
  return tokens.map((token, at) => {
    if (opens(token)) return { text: closes(tokens[at + 1]) ? token : token + newLine(1) };
    if (closes(token)) return { text: opens(tokens[at - 1]) ? token : newLine(-1) + token };
    if (token === ',') return { text: token + newLine(0) };
    if (token === ':') return { text: ': ' };
    if (!token.startsWith('"')) return { text: token, kind: 'literal' };
    return { text: token, kind: tokens[at + 1] === ':' ? 'name' : 'string' };
  });
}
