import type { Api } from '../../api/api.ts';

export const UNCHANGED = 'Nothing was changed.';

/** Only what the user changed, so that saving a form does not undo what someone else changed meanwhile. */
export const changesTo = (before: Record<string, unknown>, fields: object) =>
  Object.fromEntries(
    Object.entries(fields).filter(
      ([name, value]) => value !== undefined && JSON.stringify(value) !== JSON.stringify(before[name]),
    ),
  );

/** Gives the reply, or nothing if there was no change to send. */
export async function saveChanges<Reply>(api: Api, path: string, before: Record<string, unknown>, fields: object) {
  const changes = changesTo(before, fields);
  return Object.keys(changes).length > 0 ? api.write<Reply>('PATCH', path, changes) : undefined;
}
