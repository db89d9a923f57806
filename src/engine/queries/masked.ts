/** Endpoints and deliveries as they are shown to whoever may not read an endpoint's secret. */

import type { Attempt } from '../../model/delivery.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import { hiddenPartsOf, isChatFormat, maskedUrl } from '../../model/masked-url.ts';
import type { Outcome } from '../../model/outcome.ts';
import { mask, spellingsOf } from '../../wire/mask.ts';
import { recordedRequest } from '../../wire/request-record.ts';
import type { Addressed } from './delivery-log.ts';

export function maskedEndpoint(endpoint: Endpoint): Endpoint {
  const { url, format, auth } = endpoint;
  return {
    ...endpoint,
    url: maskedUrl(url, isChatFormat(format)),
    auth: auth?.type === 'oauth2' ? { ...auth, token_url: maskedUrl(auth.token_url) } : auth,
  };
}

/** Where an attempt went, which may not be where its endpoint points now, and what to hide in the texts about it. */
function destinationOf(delivery: Addressed, attempt: Attempt | undefined) {
  const { to } = delivery;
  const { url, format } = (attempt && recordedRequest(delivery, attempt)) ?? to;
  const isChat = isChatFormat(format) || isChatFormat(to.format);
  const parts = [...hiddenPartsOf(url, isChat), ...hiddenPartsOf(to.url, isChatFormat(to.format))];
  return { whole: url, url: maskedUrl(url, isChat), hidden: spellingsOf([], parts) };
}

/** Receivers echo the URL, in a redirect or in "Cannot POST /…". */
function withoutEchoes<Answer extends Omit<Attempt, 'number'>>(answer: Answer, hidden: string[]): Answer {
  const { responseHeaders, responseBody, responseTruncated } = answer;
  return {
    ...answer,
    responseHeaders: responseHeaders && mask(responseHeaders, hidden),
    responseBody: responseBody && mask(responseBody, hidden, { truncated: responseTruncated }),
  };
}

export const maskedOutcome = (outcome: Outcome, { url, format }: Endpoint) =>
  withoutEchoes(outcome, spellingsOf([], hiddenPartsOf(url, isChatFormat(format))));

function maskedAttempt(delivery: Addressed, attempt: Attempt): Attempt {
  const { whole, url, hidden } = destinationOf(delivery, attempt);
  const request = attempt.request?.replace(JSON.stringify(whole), () => JSON.stringify(url));
  return { ...withoutEchoes(attempt, hidden), request };
}

export const maskedDelivery = <Row extends Addressed>(delivery: Row): Row => ({
  ...delivery,
  to: maskedEndpoint(delivery.to),
  attempts: delivery.attempts.map((attempt) => maskedAttempt(delivery, attempt)),
});

/** A script can put the URL in the body. */
export function maskedRequest<Request extends { url: string | null; body: string | null }>(
  request: Request,
  delivery: Addressed,
): Request {
  const attempt = delivery.attempts.at(-1);
  const { url, hidden } = destinationOf(delivery, attempt);
  const isScripted = attempt && recordedRequest(delivery, attempt)?.transformation;
  return { ...request, url: request.url && url, body: request.body && mask(request.body, isScripted ? hidden : []) };
}
