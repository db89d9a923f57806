import { continueAsNew, proxyActivities, workflowInfo } from '@temporalio/workflow';
import type { OperationActivities } from '../activities/operation.ts';
import { MAX_HISTORY_LENGTH, UNTIL_IT_WORKS } from './retry.ts';

const { advanceOperation } = proxyActivities<OperationActivities>({
  // One step may replay long spans. A worker that dies is noticed by its heartbeat.
  startToCloseTimeout: '6h',
  heartbeatTimeout: '10s',
  retry: UNTIL_IT_WORKS,
});

/** Takes a stored operation through its endpoints, a step at a time. */
export async function operation(): Promise<void> {
  while (await advanceOperation(workflowInfo().workflowId)) {
    if (workflowInfo().historyLength > MAX_HISTORY_LENGTH) await continueAsNew<typeof operation>();
  }
}
