import type { Endpoint } from '../model/endpoint.ts';
import type { Outcome } from '../model/outcome.ts';
import type { Message } from '../wire/formats/format.ts';

/** There is none unless the operator has turned it on. Spans hold ids and types, and never a URL's path, a secret or data. */
export interface Tracing {
  /** `parent` is the caller's `traceparent`. `publish` is given the one to keep with the events, if the call is sampled. */
  publishing<Result>(
    call: { route: string; accountId: string | undefined; parent: string },
    publish: (traceparent: string | undefined) => Promise<Result>,
  ): Promise<Result>;

  /** `attempt` is given any headers that carry the trace on to the receiver. */
  attempting(
    endpoint: Endpoint,
    message: Message,
    attempt: (headers?: Record<string, string>) => Promise<Outcome>,
  ): Promise<Outcome>;
}
