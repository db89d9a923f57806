import type { Collection } from 'mongodb';
import type { Event } from '../model/event.ts';
import type { AccountKey } from '../model/ids.ts';
import { invalid } from '../model/refusal.ts';
import { isPattern, typeMatcher } from '../model/type-pattern.ts';

/** MongoDB merges this many ranges of an index in order. With more it would sort all their events. */
const MOST_TYPES = 200;
const MOST_EXAMINED = 5000;
const AFTER_EVERY_TYPE_CHARACTER = '\x7f';

/** A test of `type` for a name or a pattern, that the index by type can serve in order. */
export async function typeTest(events: Collection<Event>, account: AccountKey, pattern: string | undefined) {
  if (!pattern || !isPattern(pattern)) return pattern;
  const prefix = pattern.slice(0, pattern.indexOf('*'));
  const examined = await events
    .aggregate<{ _id: string }>(
      [
        { $match: { account, type: { $gte: prefix, $lt: prefix + AFTER_EVERY_TYPE_CHARACTER } } },
        { $group: { _id: '$type' } },
        { $limit: MOST_EXAMINED },
      ],
      { hint: 'by_type' },
    )
    .toArray();
  const types = examined.map(({ _id }) => _id).filter(typeMatcher(pattern));
  if (types.length > MOST_TYPES || examined.length === MOST_EXAMINED)
    throw invalid('type', `matches more than ${MOST_TYPES} types; give a longer prefix`);
  return { $in: types };
}
