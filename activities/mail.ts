import { sendMail } from '../src/engine/notifying/mail/send.ts';

export const createMailActivities = (parts: Parameters<typeof sendMail>[0]) => ({
  sendMail: (id: string) => sendMail(parts, id),
});

export type MailActivities = ReturnType<typeof createMailActivities>;
