const MAX_RETRY_AFTER_MS = 3_600_000;
const HTTP_DATE = /^[a-z]{3,9},? .+ \d\d:\d\d:\d\d (GMT|UTC|[+-]\d{4}|\d{4})$/i;

/** The wait that a `Retry-After` header asks for; 0 for junk. */
export function retryAfterMs(header: string | undefined, now: Date): number {
  const text = header?.trim() ?? '';
  let wait = 0;
  if (/^\d+(\.\d+)?$/.test(text)) wait = Number(text) * 1000;
  // The asctime form ends with the year and names no zone, but means GMT.
  else if (HTTP_DATE.test(text)) wait = Date.parse(text.replace(/ \d{4}$/, '$& GMT')) - now.getTime();
  return wait > 0 ? Math.min(wait, MAX_RETRY_AFTER_MS) : 0;
}
