import { eventOf, type Format } from './format.ts';

const CLOSE = Buffer.from('}');

export const event: Format = {
  body(message) {
    const { id, type, createdAt, data } = eventOf(message);
    // Ids and types hold nothing that JSON escapes.
    const open = `{"id":"${id}","type":"${type}","created_at":"${createdAt.toISOString()}","data":`;
    return Buffer.concat([Buffer.from(open), data, CLOSE]);
  },
};

export const raw: Format = { body: (message) => eventOf(message).data };
