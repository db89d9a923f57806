import type { Transform } from 'node:stream';
import { constants, createBrotliDecompress, createInflateRaw, createUnzip } from 'node:zlib';
import { legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import sniffHtmlEncoding from 'html-encoding-sniffer';
import pLimit from 'p-limit';
import { firstValue, type ResponseHeaders } from './response-headers.ts';

const KEPT_BYTES = 4096;
/** More than is kept, as compression makes some bytes longer. */
export const READ_BYTES = 2 * KEPT_BYTES;
const MAX_ENCODINGS = 2;

export interface BodyStart {
  bytes: Buffer;
  /** There was more, or the answer broke off. */
  truncated: boolean;
}

/** Stops as soon as it has enough, so a small body that unpacks to gigabytes costs no more than any other. */
async function unpack(stream: Transform, body: BodyStart): Promise<BodyStart> {
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    for await (const chunk of stream.end(body.bytes)) {
      chunks.push(chunk);
      length += chunk.length;
      if (length > READ_BYTES) return { bytes: Buffer.concat(chunks, READ_BYTES), truncated: true };
    }
    return { bytes: Buffer.concat(chunks), truncated: body.truncated };
  } catch {
    // A body that is not what its header says is shown as it came.
    return length === 0 ? body : { bytes: Buffer.concat(chunks), truncated: true };
  }
}

/** The flush modes make a stream that ends early give what it has. */
const ZLIB_OPTIONS = { finishFlush: constants.Z_SYNC_FLUSH };
const BROTLI_OPTIONS = { finishFlush: constants.BROTLI_OPERATION_FLUSH };
/** A Brotli stream can ask for 16 MiB of working memory. */
const oneBrotliAtATime = pLimit(1);

function decompress(encoding: string, body: BodyStart): Promise<BodyStart> {
  if (encoding === 'br') return oneBrotliAtATime(() => unpack(createBrotliDecompress(BROTLI_OPTIONS), body));
  // Some servers send `deflate` without its zlib header, whose first four bits are 8.
  const isRaw = encoding === 'deflate' && body.bytes.readUInt8(0) % 16 !== 8;
  return unpack(isRaw ? createInflateRaw(ZLIB_OPTIONS) : createUnzip(ZLIB_OPTIONS), body);
}

function charsetOf(bytes: Buffer, contentType = ''): string {
  const label = /charset="?([\w.:-]+)/i.exec(contentType)?.[1];
  if (!/^text\/html/i.test(contentType)) return normalizeEncoding(label ?? '') ?? 'utf-8';
  return sniffHtmlEncoding(bytes, { transportLayerEncodingLabel: label, defaultEncoding: 'UTF-8' });
}

/** The start of a body as a browser would show it. */
export async function textOf(received: BodyStart, headers: ResponseHeaders) {
  let body = received;
  const encodings =
    headers['content-encoding']
      ?.toString()
      .toLowerCase()
      .match(/\b(gzip|deflate|br)\b/g) ?? [];
  for (const encoding of encodings.slice(-MAX_ENCODINGS).reverse()) {
    if (body.bytes.length > 0) body = await decompress(encoding, body);
  }
  const truncated = body.truncated || body.bytes.length > KEPT_BYTES;
  if (body.bytes.length === 0) return { text: '', truncated };

  const bytes = body.bytes.subarray(0, KEPT_BYTES);
  const text = legacyHookDecode(bytes, charsetOf(bytes, firstValue(headers['content-type'])));
  // The cut may have gone through a character.
  return { text: truncated ? text.replace(/\uFFFD$/, '') : text, truncated };
}
