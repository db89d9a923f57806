import type { Account } from './account.ts';
import { Refusal } from './refusal.ts';

const BURST_MS = 1000;

/**
 * Counts events against the account's limit, or refuses them. A second's worth may come at once. A larger call is taken
 * when nothing is owed from before, and the account then waits until its average is back at the limit.
 */
export function countAgainstLimit(account: Account, count: number, now: Date): void {
  const perSecond = account.limits?.events_per_second;
  if (!perSecond || count === 0) return;
  const owedMs = Math.max(0, (account.publishedUntil ?? 0) - now.getTime());
  const costMs = (count * 1000) / perSecond;
  // The thousandth makes up for rounding.
  const waitMs = Math.min(owedMs, owedMs + costMs - BURST_MS * 1.001);
  if (waitMs > 0) {
    const retryAfterSeconds = Math.ceil(waitMs / 1000);
    throw new Refusal('rate_limited', `This account may publish ${perSecond} events a second.`, { retryAfterSeconds });
  }
  account.publishedUntil = now.getTime() + owedMs + costMs;
}
