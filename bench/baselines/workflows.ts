import {
  condition,
  continueAsNew,
  defineSignal,
  executeChild,
  proxyActivities,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import { RETRIES, RETRY_WAIT_SECONDS, TIMEOUT_SECONDS } from './settings.ts';

export interface Activities {
  signAndPost(endpointId: string, eventId: string): Promise<void>;
}

export const eventPublished = defineSignal<[eventId: string]>('eventPublished');

const { signAndPost } = proxyActivities<Activities>({
  startToCloseTimeout: TIMEOUT_SECONDS * 2000,
  retry: { initialInterval: RETRY_WAIT_SECONDS * 1000, backoffCoefficient: 1, maximumAttempts: RETRIES + 1 },
});

export async function delivery(endpointId: string, eventId: string): Promise<void> {
  await signAndPost(endpointId, eventId);
}

/** The textbook way to keep order: a signal for each event, and a child workflow for each in turn. */
export async function endpoint(queue: string[]): Promise<void> {
  const endpointId = workflowInfo().workflowId;
  setHandler(eventPublished, (eventId) => {
    queue.push(eventId);
  });
  while (!workflowInfo().continueAsNewSuggested) {
    await condition(() => queue.length > 0);
    const eventId = queue.shift() as string;
    await executeChild(delivery, { workflowId: `${endpointId}-${eventId}`, args: [endpointId, eventId] });
  }
  await continueAsNew<typeof endpoint>(queue);
}
