export type BaselineSettings = { kind: 'bullmq'; redisPort: number } | { kind: 'textbook'; bundleFile: string };

/** Every contender retries alike. */
export const RETRIES = 10;
export const RETRY_WAIT_SECONDS = 1;
export const TIMEOUT_SECONDS = 10;
