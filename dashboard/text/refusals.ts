import type { Problem } from '../api/problem.ts';

export interface Refusal {
  /** The name of the form's field that it is about. */
  field?: string;
  words: string;
}

/** The API's messages that speak of JSON, name other fields by their keys, or do not say which field they mean. */
const REWORDED: [RegExp, Refusal][] = [
  [
    /^headers must be given again/,
    {
      field: 'headers',
      words: 'The URL moves to another host. Give the custom headers again, or replace them with none.',
    },
  ],
  [/^until must not be before/, { field: 'until', words: 'Until must not be before From.' }],
  [/^Order can be turned on/, { field: 'ordered', words: 'Order can be turned on only while nothing waits.' }],
  [
    /^The connection and an alert cannot/,
    { field: 'webhook_url', words: "An alert's own webhook and the webhook for every alert cannot have the same URL." },
  ],
  [
    /^Another alert is sent to this URL/,
    {
      field: 'webhook_url',
      words:
        'Another alert is sent to this URL, and would share its secret and retries. Leave both empty to use those.',
    },
  ],
  [
    /^This Idempotency-Key was already used/,
    {
      words:
        'Your earlier try went through, without the changes made since. Undo them and try again to see its result.',
    },
  ],
];

/** A problem in the words of the screen. `subject` stands in for the API's name of the field. */
export function explain({ message, field, item }: Problem, subject = 'This'): Refusal {
  const reworded = REWORDED.find(([pattern]) => pattern.test(message));
  if (reworded) return reworded[1];
  const [name, member] = field?.split(/[.[\]"]+/) ?? [];
  if (!field || !message.startsWith(`${field} `)) return { field: name, words: message };
  const culprit = item ?? member;
  return { field: name, words: `${culprit ? `“${culprit}”` : subject}${message.slice(field.length)}.` };
}
