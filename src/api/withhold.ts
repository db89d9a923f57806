/**
 * Takes payloads out of replies, for operators without the scope `payloads`. That is all that erasing an event takes
 * away: its data, and what attempts sent and got. It goes by the shape of each object, so it covers every route that
 * gives one. Users' own JSON is in Buffers, and is never looked into.
 */

type Fields = Record<string, unknown>;

/** These causes quote what a script threw, or the receiver's `Location`. */
const PLAIN_CAUSES = new Map([
  ['transformation', 'The transformation failed.'],
  ['redirect', 'The receiver answered with a redirect, which is not followed.'],
]);

const has = (fields: Fields, ...names: string[]) => names.every((name) => name in fields);

function replacementsFor(fields: Fields): Fields {
  const cause = PLAIN_CAUSES.get(String(fields.error_code ?? fields.error));
  return {
    ...(has(fields, 'occurred_at', 'data') &&
      !fields.erased && { data: null, data_preview: undefined, text: undefined, withheld: true }),
    ...(has(fields, 'response_body') && { response_body: null, withheld: true }),
    ...(has(fields, 'response_body', 'request_headers') && {
      url: null,
      request_headers: null,
      response_headers: null,
    }),
    ...(cause && { [has(fields, 'error_code') ? 'error' : 'error_message']: cause }),
    // Svix's messages and attempts.
    ...(has(fields, 'eventType', 'payload') && { payload: { withheld: true } }),
    ...(has(fields, 'responseStatusCode') && { response: 'WITHHELD', url: '' }),
  };
}

export function withoutPayloads(reply: unknown): unknown {
  if (Array.isArray(reply)) return reply.map(withoutPayloads);
  if (typeof reply !== 'object' || reply === null || reply instanceof Date || Buffer.isBuffer(reply)) return reply;
  const members = Object.entries(reply).map(([name, value]) => [name, withoutPayloads(value)]);
  return { ...Object.fromEntries(members), ...replacementsFor(reply as Fields) };
}
