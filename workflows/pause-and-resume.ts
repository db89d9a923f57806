import { log, proxyLocalActivities, setHandler, workflowInfo } from '@temporalio/workflow';
import type { Activities, SignalInput } from '../activities/index.ts';
import type { EndpointInput } from './endpoint-input.ts';
import { LOCAL } from './retry.ts';
import { pause, resume } from './signals.ts';

const { applySignal } = proxyLocalActivities<Activities>(LOCAL);

/** Writes the signals to MongoDB in the order they came. */
export function handlePauseAndResume({ account, signalCount = 0 }: EndpointInput, onApplied: () => void) {
  const signals = { count: signalCount, unapplied: 0 };
  let applying = Promise.resolve();

  function apply(command: SignalInput['command']): Promise<void> {
    const { workflowId, firstExecutionRunId, historyLength } = workflowInfo();
    const id = `${firstExecutionRunId}:${++signals.count}`;
    signals.unapplied++;
    applying = applying.then(async () => {
      await applySignal({ account, endpoint: workflowId, command, id, historyLength });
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
