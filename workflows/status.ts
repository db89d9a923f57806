import type { Standing } from '../activities/index.ts';

/** The answer to the endpoint workflow's `status` query. */
export const statusOf = (report: Standing | undefined, draining: boolean) => ({
  status: report?.pausedReason ? 'paused' : 'active',
  paused_reason: report?.pausedReason ?? null,
  enabled: report?.enabled ?? true,
  blocked_by: report?.blockedBy ?? null,
  draining,
});

/** The same in words, for the Temporal UI. */
export function describe(report: Standing | undefined): string {
  if (report?.pausedReason) return `Paused (${report.pausedReason}). Send the signal \`resume\` to carry on.`;
  if (report && !report.enabled) return 'Disabled.';
  const waiting = report?.blockedBy ? `Waiting for the delivery \`${report.blockedBy}\`.` : 'Active.';
  return `${waiting} Send the signal \`pause\` to stop sending.`;
}
