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

const regular = proxyActivities<Activities>({
  startToCloseTimeout: '15m',
  heartbeatTimeout: '8s',
  retry: UNTIL_IT_WORKS,
  summary: 'Send what is queued',
});

// With these, a pause never waits for a slot behind drains, and a lone event needs no second task.
const local = proxyLocalActivities<Activities>({
  startToCloseTimeout: '30s',
  retry: UNTIL_IT_WORKS,
  localRetryThreshold: '2s',
});

/** Serialises one endpoint: one drain at a time, then sleep until woken. Its queue lives in MongoDB. */
export async function endpoint(input: EndpointInput): Promise<void> {
  const { account } = input;
  const id = workflowInfo().workflowId;
  let { report } = input;
  const asked = { woken: input.woken ?? false, poked: false };
  let draining = false;

  setHandler(wake, () => void Object.assign(asked, { woken: true }));
  setHandler(poke, () => void Object.assign(asked, { woken: true, poked: true }));
  const signals = handlePauseAndResume(input, () => Object.assign(asked, { woken: true }));
  setHandler(status, () => statusOf(report, draining));

  while (report?.next !== 'end') {
    setCurrentDetails(describe(report));
    await condition(() => signals.unapplied === 0 && (asked.woken || report?.next === 'more'));
    if (workflowInfo().historyLength > MAX_HISTORY_LENGTH) {
      await continueAsNew<typeof endpoint>({ account, signalCount: signals.count, report, woken: true });
    }
    const { drain } = asked.poked && report?.next !== 'more' ? local : regular;
    Object.assign(asked, { woken: false, poked: false });
    draining = true;
    report = await drain({ account, id, wasStopped: Boolean(report && (report.pausedReason || !report.enabled)) });
    draining = false;
  }
}

/** Writes the signals to MongoDB in the order they came, and without waiting for a drain to end. */
function handlePauseAndResume({ account, signalCount = 0 }: EndpointInput, onApplied: () => void) {
  const signals = { count: signalCount, unapplied: 0 };
  let applying = Promise.resolve();

  function apply(command: SignalInput['command']): Promise<void> {
    const { workflowId, firstExecutionRunId, historyLength } = workflowInfo();
    const id = `${firstExecutionRunId}:${++signals.count}`;
    signals.unapplied++;
    applying = applying.then(async () => {
      await local.applySignal({ account, endpoint: workflowId, command, id, historyLength });
      signals.unapplied--;
      onApplied();
    });
    return applying;
  }

  setHandler(pause, () => apply({ name: 'pause' }));
  setHandler(resume, (options) => {
    const from = typeof options === 'object' ? (options?.from ?? 'stopped') : (options ?? 'stopped');
    if (from === 'stopped' || from === 'now') return apply({ name: 'resume', from });
    log.warn('Ignored a resume signal: from must be "stopped" or "now".');
  });
  return signals;
}

const statusOf = (report: DrainReport | undefined, draining: boolean) => ({
  status: report?.pausedReason ? 'paused' : 'active',
  paused_reason: report?.pausedReason ?? null,
  enabled: report?.enabled ?? true,
  blocked_by: report?.blockedBy ?? null,
  draining,
});

function describe(report: DrainReport | undefined): string {
  if (report?.pausedReason) return `Paused (${report.pausedReason}). Send the signal \`resume\` to carry on.`;
  if (report && !report.enabled) return 'Disabled.';
  const waiting = report?.blockedBy ? `Waiting for the delivery \`${report.blockedBy}\`.` : 'Active.';
  return `${waiting} Send the signal \`pause\` to stop sending.`;
}
