import {
  condition,
  continueAsNew,
  log,
  proxyActivities,
  proxyLocalActivities,
  setCurrentDetails,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import type { Activities, DrainReport, SignalInput } from '../activities/index.ts';
import { MAX_HISTORY_LENGTH, UNTIL_IT_WORKS } from './retry.ts';
import { pause, poke, resume, status, wake } from './signals.ts';

export interface EndpointInput {
  account: string;
  /** Carried over from the previous run. */
  signalCount?: number;
  report?: DrainReport;
  woken?: boolean;
}

const { drain } = proxyActivities<Activities>({
  startToCloseTimeout: '15m',
  heartbeatTimeout: '8s',
  retry: UNTIL_IT_WORKS,
  summary: 'Send what is queued',
});

// Local, so that a pause never waits for a slot behind drains, and a lone event needs no second task.
const { applySignal, drain: drainBriefly } = proxyLocalActivities<Activities>({
  startToCloseTimeout: '30s',
  retry: UNTIL_IT_WORKS,
  localRetryThreshold: '2s',
});

/** Serialises one endpoint: one drain at a time, then sleep until woken. Its queue lives in MongoDB. */
export async function endpoint(input: EndpointInput): Promise<void> {
  const { account } = input;
  const id = workflowInfo().workflowId;
  let { signalCount = 0, report, woken = false } = input;
  let poked = false;
  let draining = false;
  let unapplied = 0;
  let applying = Promise.resolve();

  /** Signals are written in the order they came, and without waiting for a drain to end. */
  function apply(command: SignalInput['command']): Promise<void> {
    const { firstExecutionRunId, historyLength } = workflowInfo();
    const signal = { account, endpoint: id, command, id: `${firstExecutionRunId}:${++signalCount}`, historyLength };
    unapplied++;
    applying = applying.then(async () => {
      await applySignal(signal);
      unapplied--;
      woken = true;
    });
    return applying;
  }

  setHandler(wake, () => {
    woken = true;
  });
  setHandler(poke, () => {
    woken = true;
    poked = true;
  });
  setHandler(pause, () => apply({ name: 'pause' }));
  setHandler(resume, (options) => {
    const from = typeof options === 'object' ? (options?.from ?? 'stopped') : (options ?? 'stopped');
    if (from === 'stopped' || from === 'now') return apply({ name: 'resume', from });
    log.warn('Ignored a resume signal: from must be "stopped" or "now".');
  });
  setHandler(status, () => ({
    status: report?.pausedReason ? 'paused' : 'active',
    paused_reason: report?.pausedReason ?? null,
    enabled: report?.enabled ?? true,
    blocked_by: report?.blockedBy ?? null,
    draining,
  }));

  while (report?.next !== 'end') {
    setCurrentDetails(describe(report));
    await condition(() => unapplied === 0 && (woken || report?.next === 'more'));
    if (workflowInfo().historyLength > MAX_HISTORY_LENGTH) {
      await continueAsNew<typeof endpoint>({ account, signalCount, report, woken: true });
    }
    const takeTurn = poked && report?.next !== 'more' ? drainBriefly : drain;
    woken = false;
    poked = false;
    draining = true;
    report = await takeTurn({ account, id, wasStopped: Boolean(report && (report.pausedReason || !report.enabled)) });
    draining = false;
  }
}

function describe(report: DrainReport | undefined): string {
  if (report?.pausedReason) return `Paused (${report.pausedReason}). Send the signal \`resume\` to carry on.`;
  if (report && !report.enabled) return 'Disabled.';
  const waiting = report?.blockedBy ? `Waiting for the delivery \`${report.blockedBy}\`.` : 'Active.';
  return `${waiting} Send the signal \`pause\` to stop sending.`;
}
