import type { Author } from './audit.ts';
import type { AccountKey } from './ids.ts';

export const TASK_STATUSES = ['running', 'finished', 'failed'] as const;

export type Job =
  | { kind: 'endpoint.recover' | 'endpoint.replay'; endpoint: string; since: Date; until: Date }
  | { kind: 'application.purge_content'; through: number };

/** Work that may take many transactions. The call that asks for it takes the first step, and workers take the rest. */
export interface Task {
  _id: string;
  account: AccountKey;
  accountId: string;
  author: Author;
  job: Job;
  status: (typeof TASK_STATUSES)[number];
  /** The last seq that it has dealt with. */
  cursor: number;
  /** The events that it has queued or erased. */
  count: number;
  error?: string;
  /** While it is running: when a worker should go on with it. */
  dueAt: Date | null;
  createdAt: Date;
  updatedAt: Date;
}

/** In Svix's words. */
export const presentTask = ({ _id, job, status, count, error, updatedAt }: Task) => ({
  id: _id,
  status,
  task: job.kind,
  updatedAt,
  data: { [job.kind === 'application.purge_content' ? 'messagesPurged' : 'messagesSent']: count, error },
});
