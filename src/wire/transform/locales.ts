/** QuickJS knows no locales or time zones, so `toLocale…` and `Intl` in a script are answered by Node's. */

/** The methods that a script may call, by the name of their class in `Intl`. */
export const INTL_METHODS: Record<string, string[]> = {
  DateTimeFormat: ['format', 'formatToParts', 'formatRange', 'resolvedOptions'],
  NumberFormat: ['format', 'formatToParts', 'resolvedOptions'],
  RelativeTimeFormat: ['format', 'formatToParts'],
  ListFormat: ['format'],
  PluralRules: ['select'],
  Collator: ['compare'],
  DisplayNames: ['of'],
};

export const OWN_METHODS: Record<string, string[]> = {
  Date: ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'],
  Number: ['toLocaleString'],
  BigInt: ['toLocaleString'],
  String: ['toLocaleUpperCase', 'toLocaleLowerCase'],
};

const MOST_CALL_LENGTH = 64 * 1024;
/** Last in every list, so that the machine's own locale never decides. */
const DEFAULT_LOCALE = 'en-US';

/** JSON has no NaN, infinity or bigint, so those and all other numbers come as text. */
type Value = [type: string, value: never];
type Call = [owner: string, method: string, locales: string[], options: object | null, values: Value[]];

const decode = ([type, value]: Value) =>
  type === 'number' ? Number(value) : type === 'bigint' ? BigInt(value) : value;

function resultOf([owner, method, asked, given, values]: Call): unknown {
  const locales = [...asked, DEFAULT_LOCALE];
  const options = { timeZone: 'UTC', ...given };
  const decoded = values.map(decode);
  if (INTL_METHODS[owner]?.includes(method)) return new (Object(Intl)[owner])(locales, options)[method](...decoded);
  if (!OWN_METHODS[owner]?.includes(method)) throw new TypeError(`${method} is not available`);
  return Object(owner === 'Date' ? new Date(Number(decoded[0])) : decoded[0])[method](locales, options);
}

/** Takes and gives JSON text. */
export function answerLocaleCall(call: string): string {
  try {
    if (call.length > MOST_CALL_LENGTH) throw new RangeError('A locale function takes at most 64 KiB');
    return JSON.stringify({ result: resultOf(JSON.parse(call)) });
  } catch (error) {
    const { name, message } = error as Error;
    return JSON.stringify({ name, message });
  }
}
