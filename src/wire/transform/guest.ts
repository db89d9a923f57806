/** JavaScript that runs inside the sandbox, before a customer's script. It is compiled for every run, so it is short. */
import { INTL_METHODS, OWN_METHODS } from './locales.ts';

/** Gives a function that fixes the clock and the random numbers (sfc32), and gives the one that calls a handler. */
export const PRELUDE = `(time, a, b, c, d) => {
  const Real = Date;
  globalThis.Date = Real.prototype.constructor = new Proxy(Real, {
    construct: (_, given, target) => Reflect.construct(Real, given.length ? given : [time], target),
    apply: () => String(new Real(time)),
  });
  Real.now = () => time;
  Math.random = () => {
    const t = (a + b | 0) + d | 0;
    d = d + 1 | 0; a = b ^ b >>> 9; b = c + (c << 3) | 0; c = (c << 21 | c >>> 11) + t | 0;
    return (t >>> 0) / 4294967296;
  };
  const console = globalThis.console = {};
  for (const name of 'log info warn error debug trace dir table assert group groupEnd count time timeEnd'.split(' ')) console[name] = () => {};
  return (handler, { parse, stringify }, eventType, text, url, params) => {
    const transformationsParams = parse(params);
    const result = handler({ method: 'POST', url, eventType, payload: parse(text), headers: {}, env: {}, transformationsParams, cancel: false });
    if (typeof result !== 'object' || !result || result.then) throw 'handler must return the webhook, and cannot be async';
    const { method, headers, cancel } = result;
    return JSON.stringify({ url: result.url, method, headers, cancel: !!cancel }) + '\\n' + (cancel ? '' : stringify(result.payload) ?? '');
  };
}`;

/**
 * Only for a payload with numbers that a double would change. They come as strings that begin with `mark`. A large
 * integer becomes a BigInt. Any other stays a number, and gets its digits back if it is still the same under its name.
 */
export const EXACT_NUMBERS = `(mark) => {
  const { parse, stringify } = JSON;
  const marked = new RegExp('"' + mark + '([-+.\\\\deE]+)"', 'g');
  const originals = new WeakMap();
  const moved = new Map();
  function revive(name, value) {
    if (!originals.has(this)) originals.set(this, new Map());
    if (typeof value !== 'string' || !value.startsWith(mark)) return value;
    const digits = value.slice(mark.length);
    if (/^-?[1-9]\\d*$/.test(digits)) return BigInt(digits);
    originals.get(this).set(name, digits);
    moved.set(digits.length > 15 ? +digits : name + ' ' + +digits, digits);
    return +digits;
  }
  function restore(name, value) {
    if (typeof value === 'bigint') return mark + value;
    if (typeof value !== 'number') return value;
    const digits = originals.has(this) ? originals.get(this).get(name) : moved.get(name + ' ' + value) ?? moved.get(value);
    return +digits === value ? mark + digits : value;
  }
  JSON.stringify = (value, replacer, space) =>
    stringify(value, replacer ?? restore, space)?.replace(marked, '$1');
  return { parse: (text) => parse(text, revive), stringify: JSON.stringify };
}`;

/** Only for a trial. It makes `console` hand each line to `write`. */
export const CONSOLE = `(write) => {
  function show(value) {
    if (typeof value !== 'object' || value instanceof Error) return String(value);
    try { return JSON.stringify(value); } catch { return Object.prototype.toString.call(value); }
  }
  for (const name of ['log', 'info', 'warn', 'error', 'debug', 'trace', 'dir', 'table'])
    console[name] = (...values) => void write(values.map(show).join(' '));
  console.assert = (holds, ...values) => void (holds || console.log('Assertion failed', ...values));
}`;

export const USES_LOCALES = /locale|Intl/i;

/** Only for a script that mentions locales. `ask` is `answerLocaleCall`. */
export const LOCALES = `(ask) => {
  const { parse, stringify } = JSON;
  function encode(given) {
    const value = given instanceof Date ? given.getTime() : given;
    const type = typeof value;
    return type === 'number' || type === 'bigint' ? [type, Object.is(value, -0) ? '-0' : String(value)] : [type, value];
  }
  function call(owner, method, locales = [], options, values) {
    const { result, name, message } = parse(ask(stringify([owner, method, [].concat(locales), options, values.map(encode)])));
    if (name) throw new (name === 'RangeError' ? RangeError : TypeError)(message);
    return result;
  }
  for (const [owner, methods] of ${JSON.stringify(Object.entries(OWN_METHODS))})
    for (const method of methods)
      globalThis[owner].prototype[method] = function (locales, options) {
        return call(owner, method, locales, options, [this.valueOf()]);
      };
  String.prototype.localeCompare = function (other, locales, options) {
    return call('Collator', 'compare', locales, options, [String(this), String(other)]);
  };
  Array.prototype.toLocaleString = function (locales, options) {
    return this.map((each) => each?.toLocaleString(locales, options)).join();
  };
  globalThis.Intl = {};
  for (const [owner, methods] of ${JSON.stringify(Object.entries(INTL_METHODS))})
    Intl[owner] = function (locales, options) {
      const orNow = ([first = owner === 'DateTimeFormat' ? Date.now() : undefined, second]) => [first, second];
      return Object.fromEntries(methods.map((method) => [method, (...values) => call(owner, method, locales, options, orNow(values))]));
    };
}`;
