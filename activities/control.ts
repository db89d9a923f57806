import { activityInfo } from '@temporalio/activity';
import type { Client } from '@temporalio/client';
import type { ChangeDependencies } from '../src/engine/control/change.ts';
import { applySignal, type Command } from '../src/engine/control/signal.ts';
import type { AccountKey } from '../src/model/ids.ts';

export interface SignalInput {
  account: string;
  endpoint: string;
  command: Command;
  /** The first run's id and the signal's number in the workflow's life. */
  id: string;
  /** The length of the history when the signal was handled. */
  historyLength: number;
}

/** A reset marks the history with a failed task that names the new run, and plays old signals before the next task. */
async function cameWithReset(client: Client, { endpoint, historyLength }: SignalInput, run: string): Promise<boolean> {
  const events = (await client.workflow.getHandle(endpoint, run).fetchHistory()).events ?? [];
  const reset = events.findLastIndex((event) => event.workflowTaskFailedEventAttributes?.newRunId);
  if (reset === -1) return false;
  // Completed, since a task that times out leaves its signals to the next.
  const firstTask = events.slice(reset).find((event) => event.workflowTaskCompletedEventAttributes);
  return !firstTask || historyLength <= Number(firstTask.workflowTaskCompletedEventAttributes?.startedEventId);
}

export const controlActivity = (parts: ChangeDependencies, client: Client) => (signal: SignalInput) => {
  const run = activityInfo().workflowExecution?.runId ?? '';
  const account = signal.account as AccountKey;
  return applySignal(parts, { ...signal, account, run, cameWithReset: () => cameWithReset(client, signal, run) });
};
