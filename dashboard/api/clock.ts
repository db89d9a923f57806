/** The header is in whole seconds, and was a while on its way. */
const MARGIN_MS = 3000;

let aheadMs = 0;

/** Takes a reply's `Date` header. Within the margin, the browser's own clock is the more exact. */
export function setClock(date: string | null): void {
  if (!date) return;
  const difference = Date.parse(date) - Date.now();
  aheadMs = Math.abs(difference) > MARGIN_MS ? difference : 0;
}

/** By the service's clock, as the browser's may be wrong. */
export const serviceNow = () => Date.now() + aheadMs;

export const isYetToCome = (time?: string | null) => Date.parse(time ?? '') > serviceNow() + MARGIN_MS;
