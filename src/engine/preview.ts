import { isLive } from '../model/event.ts';
import type { AccountKey } from '../model/ids.ts';
import { found } from '../model/refusal.ts';
import type { Store } from '../store/store.ts';
import { renderBody } from '../wire/render.ts';
import { recordedRequest } from '../wire/request-record.ts';

export { recordedRequest };

export const BODY_MISSING_REASONS = ['not_attempted', 'erased', 'expired'] as const;

interface SentRequest {
  url: string | null;
  headers: Record<string, string>;
  body: string | null;
  body_missing: (typeof BODY_MISSING_REASONS)[number] | null;
}

const NO_REQUEST = { url: null, headers: {}, body: null };

/** The request of a delivery's latest attempt. Bodies are not stored: one is rendered again if all its events remain. */
export async function previewRequest(
  { store }: { store: Store },
  account: AccountKey,
  id: string,
): Promise<SentRequest> {
  const delivery = found(await store.deliveries.find(account, id), 'delivery');
  const attempt = delivery.attempts.at(-1);
  if (!attempt) return { ...NO_REQUEST, body_missing: 'not_attempted' };
  const events = await store.events.withSeqs(account, delivery.seqs);
  if (delivery.erased || !events.every(isLive)) return { ...NO_REQUEST, body_missing: 'erased' };

  const request = recordedRequest(delivery, attempt);
  const head = { url: request?.url ?? null, headers: request?.headers ?? {} };
  const format = request?.format ?? (await store.endpoints.findEvenDeleted(account, delivery.endpoint))?.format;
  if (!format || events.length < delivery.seqs.length) return { ...head, body: null, body_missing: 'expired' };

  const message = { deliveryId: id, attempt: attempt.number, events, alert: delivery.alert };
  return { ...head, body: renderBody(format, message, attempt.startedAt).toString(), body_missing: null };
}
