let aheadMs = 0;

/** Takes a reply's `Date` header. */
export function setClock(date: string | null): void {
  if (date) aheadMs = Date.parse(date) - Date.now();
}

/** The header is in whole seconds, and was a while on its way. */
const MARGIN_MS = 3000;

/** By the service's clock, as the browser's may be wrong. */
export const isYetToCome = (time?: string | null) => Date.parse(time ?? '') > Date.now() + aheadMs + MARGIN_MS;
