import { stringifyExact } from '../model/exact-json.ts';
import type { Schemas } from './routes.ts';

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** JSON text that goes as an event's `data` byte for byte: big numbers, spacing and key order are kept. */
export class RawJson {
  readonly text: string;

  /** Throws unless this is exactly one JSON value, so that it cannot add fields to the request around it. */
  constructor(json: string | Uint8Array) {
    this.text = typeof json === 'string' ? json : utf8.decode(json);
    JSON.parse(this.text);
  }

  toJSON(): never {
    throw new TypeError("RawJson can only be the whole of an event's data, when it is published.");
  }
}

/** `data` is any JSON value, in which a bigint is an integer, or a `RawJson`. */
export type NewEvent = Schemas['NewEvent'];
export type BulkEvent = Schemas['BulkEvent'];

/** The event with its data as bytes, which `toJsonBytes` puts in as they are. */
export function withDataBytes(event: NewEvent) {
  const text: string | undefined = event.data instanceof RawJson ? event.data.text : stringifyExact(event.data);
  return { ...event, data: text && Buffer.from(text) };
}
