import { readFileSync } from 'node:fs';
import { parseExact } from '../model/exact-json.ts';
import { UsageError } from './failure.ts';

/** These stay text even if they look like JSON. */
const TEXTS = ['name', 'uid', 'description', 'url', 'secret', 'transformation'];
const NULLABLE_TEXTS = ['uid', 'transformation'];
const LISTS = ['events', 'channels', 'notify_emails'];
const NUMBER_LISTS = ['retry_schedule', 'success_statuses'];

function jsonOrText(text: string): unknown {
  try {
    return parseExact(text);
  } catch {
    return text;
  }
}

function valueFor(name: string, text: string): unknown {
  if (TEXTS.includes(name)) return text === 'null' && NULLABLE_TEXTS.includes(name) ? null : text;
  const value = jsonOrText(text);
  if (value === null || Array.isArray(value)) return value;
  const items = text.split(',').flatMap((item) => item.trim() || []);
  if (LISTS.includes(name)) return items;
  return NUMBER_LISTS.includes(name) ? items.map(jsonOrText) : value;
}

function readFile(path: string): string {
  try {
    return readFileSync(path === '-' ? 0 : path, 'utf8');
  } catch (error) {
    throw new UsageError(`Cannot read ${path} (${(error as NodeJS.ErrnoException).code}).`);
  }
}

/** A body from arguments such as `rate_limit=20` or `transformation@script.js`. The service checks it. */
export function fieldsFrom(pairs: string[]): Record<string, unknown> {
  return Object.fromEntries(
    pairs.map((pair) => {
      const [, name, sign, rest = ''] = /^(\w+)([=@])(.*)$/s.exec(pair) ?? [];
      if (!name) throw new UsageError('Give each field as name=value, or as name@file.');
      return [name, valueFor(name, sign === '@' ? readFile(rest) : rest)];
    }),
  );
}
