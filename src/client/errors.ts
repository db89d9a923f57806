import type { Schemas } from './routes.ts';

type ErrorReply = Schemas['Error']['error'];

function errorIn(body: string): ErrorReply | undefined {
  try {
    const { error } = JSON.parse(body);
    return typeof error.code === 'string' ? error : undefined;
  } catch {
    return undefined;
  }
}

/** An answer that is not a success. */
export class PostriderError extends Error {
  override name = 'PostriderError';
  /** Undefined when something other than Postrider answered, such as a proxy. */
  readonly code: ErrorReply['code'] | undefined;
  readonly field: string | undefined;
  /** With `gone`: where the feed now starts. */
  readonly resumeAfter: number | undefined;

  constructor(
    readonly status: number,
    readonly body: string,
    /** What `Retry-After` asked for, else 0. */
    readonly retryAfterMs: number,
  ) {
    const error = errorIn(body);
    super(error?.message ?? `The server answered ${status}, and not as Postrider's API does. Check the URL.`);
    this.code = error?.code;
    this.field = error?.field;
    this.resumeAfter = error?.resume_after;
  }
}

/** No whole answer came. The call happened wholly or not at all. */
export class ConnectionError extends Error {
  override name = 'ConnectionError';

  constructor(origin: string, failure: unknown) {
    const { cause, message } = failure as Error & { cause?: { code?: string; message: string } };
    super(`No answer from ${origin}: ${cause?.code ?? cause?.message ?? message}`, { cause: failure });
  }
}
