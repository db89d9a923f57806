import type { Api } from '../../api/api.ts';

export const UNCHANGED = 'Nothing was changed.';

/**
 * Only what the user changed, so that saving a form does not undo what someone else changed meanwhile. `opened` is
 * what the form gave before anything was typed, and not what is stored: a field may not hold that exactly.
 */
export const changesTo = <Fields extends object>(opened: Fields, fields: Fields) =>
  Object.fromEntries(
    Object.entries(fields).filter(
      ([name, value]) => value !== undefined && JSON.stringify(value) !== JSON.stringify(opened[name as keyof Fields]),
    ),
  ) as Partial<Fields>;

/** Gives the reply, or nothing if there was no change to send. */
export async function saveChanges<Reply>(api: Api, path: string, opened: object, fields: object) {
  const changes = changesTo(opened, fields);
  return Object.keys(changes).length > 0 ? api.write<Reply>('PATCH', path, changes) : undefined;
}
