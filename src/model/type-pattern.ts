import { z } from 'zod';

export const typePattern = z
  .string()
  .regex(/^[\w\-.:/*]{1,256}$/, 'must be an event type, in which * stands for any text');

export const isPattern = (text: string) => text.includes('*');

/** `*` stands for any text, dots included. No search goes back, so many stars cost no more than one. */
export function typeMatcher(pattern: string): (type: string) => boolean {
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop();
  if (last === undefined) return (type) => type === pattern;
  return (type) => {
    if (!type.startsWith(first) || !type.endsWith(last)) return false;
    let from = first.length;
    for (const part of middle) {
      const at = type.indexOf(part, from);
      if (at === -1) return false;
      from = at + part.length;
    }
    return from <= type.length - last.length;
  };
}
