import type { Account } from './account.ts';
import type { NewEvent } from './event.ts';
import { words } from './text.ts';

/** Kept without its colon, which may be given or not. */
export const orderingKeyTag = words(64)
  .regex(/^[^:]+:?$/, 'must be the part of a tag before its first colon, such as order')
  .transform((prefix) => prefix.replace(':', ''));

/** An event's own key, or else what follows the account's prefix in a tag. Svix's clients can give only tags. */
export function orderingKeyOf(
  { orderingKeyTag: name }: Pick<Account, 'orderingKeyTag'>,
  { ordering_key: own, tags }: Pick<NewEvent, 'ordering_key' | 'tags'>,
): string | undefined {
  if (own !== undefined || !name || !tags) return own;
  const prefix = `${name}:`;
  // Sorted, as some clients keep tags in a set, whose order varies.
  const [tag] = tags.filter((each) => each.startsWith(prefix) && each !== prefix).sort();
  return tag?.slice(prefix.length);
}
