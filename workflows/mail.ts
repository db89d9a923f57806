import { proxyActivities, workflowInfo } from '@temporalio/workflow';
import type { MailActivities } from '../activities/mail.ts';
import { mailQueue } from './queues.ts';

/** Sends one stored mail, and tries again for as long as the mail server is away and the mail is kept. */
export async function mail(): Promise<string> {
  const { workflowId, taskQueue } = workflowInfo();
  const { sendMail } = proxyActivities<MailActivities>({
    taskQueue: mailQueue(taskQueue),
    startToCloseTimeout: '2m',
    retry: { initialInterval: '2s', backoffCoefficient: 1.5, maximumInterval: '10m' },
  });
  return sendMail(workflowId);
}
