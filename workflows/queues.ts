/** Attempts that are likely to hang have workers of their own, so that no other retry waits behind them. */
export const attemptsQueue = (taskQueue: string) => `${taskQueue}-attempts`;

/** So has mail, so that a mail server which hangs holds up no webhook. */
export const mailQueue = (taskQueue: string) => `${taskQueue}-mail`;
