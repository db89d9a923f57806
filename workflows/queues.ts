/** Attempts have workers of their own, so that receivers which hang take no slot from drains. */
export const attemptsQueue = (taskQueue: string) => `${taskQueue}-attempts`;

/** So has mail, so that a mail server which hangs holds up no webhook. */
export const mailQueue = (taskQueue: string) => `${taskQueue}-mail`;
