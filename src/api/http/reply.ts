import type { IncomingMessage, ServerResponse } from 'node:http';
import { setImmediate } from 'node:timers/promises';
import { toJsonBytes } from '../../model/raw-json.ts';

const ROWS_BETWEEN_BREAKS = 100;
const UNREAD_PATIENCE_MS = 30_000;

/** A reply's bytes. A long list is rendered in parts, so that other requests run in between. */
export async function renderJson(reply: unknown): Promise<Buffer> {
  const rows = (reply as { data?: unknown } | undefined)?.data;
  if (!Array.isArray(rows) || rows.length <= ROWS_BETWEEN_BREAKS) return toJsonBytes(reply);
  const parts: Buffer[] = [];
  for (let from = 0; from < rows.length; from += ROWS_BETWEEN_BREAKS) {
    await setImmediate();
    // Without its brackets, a part stands in the whole list as its rows would.
    parts.push(toJsonBytes(rows.slice(from, from + ROWS_BETWEEN_BREAKS)).subarray(1, -1));
  }
  return toJsonBytes({ ...(reply as object), data: parts });
}

/** Aborts once the whole reply has left this process, or the caller has hung up. */
export function endOfReply({ socket }: IncomingMessage, response: ServerResponse): AbortSignal {
  const controller = new AbortController();
  function end(): void {
    socket.off('close', end);
    controller.abort(null);
  }
  // A pipelined reply that is not yet first on its connection never hears of the connection's end.
  socket.setMaxListeners(0).once('close', end);
  response.once('close', end);
  if (socket.destroyed) end();
  return controller.signal;
}

/** Closes the connection of a caller that has stopped reading, which frees its reply. */
export function dropIfUnread(response: ServerResponse, reply: Buffer): void {
  if (reply.length > response.writableHighWaterMark) response.setTimeout(UNREAD_PATIENCE_MS);
}
