import type { RetryPolicy } from '@temporalio/workflow';

/** For our own faults, such as a crash or MongoDB being away. A receiver's failure is a value, not an error. */
export const UNTIL_IT_WORKS: RetryPolicy = { initialInterval: '1s', maximumInterval: '10s' };

/** A local activity runs inside its workflow's task, in the same worker, which costs Temporal far less. */
export const LOCAL = { startToCloseTimeout: '30s', retry: UNTIL_IT_WORKS, localRetryThreshold: '2s' } as const;

/** Keeps histories, and the time to replay one after a restart, short. */
export const MAX_HISTORY_LENGTH = 500;
