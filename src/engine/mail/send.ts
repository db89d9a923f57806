import type { Logger } from 'pino';
import type { Store } from '../../store/store.ts';
import { type Mailer, MailRefused } from '../../wire/mailer.ts';

interface Dependencies {
  store: Store;
  mailer: Mailer;
  log: Logger;
}

/** Sends a stored mail to its account's present addresses. Throws if it is worth trying again. */
export async function sendMail(
  { store, mailer, log }: Dependencies,
  id: string,
): Promise<'sent' | 'refused' | 'not needed'> {
  const mail = await store.mails.findUnsent(id);
  const account = mail && (await store.accounts.find(mail.account));
  let result: Awaited<ReturnType<typeof sendMail>> = 'not needed';
  if (mail && account?.notifyEmails?.length) {
    try {
      await mailer.send({ id, to: account.notifyEmails, subject: mail.subject, text: mail.text });
      result = 'sent';
    } catch (error) {
      if (!(error instanceof MailRefused)) throw error;
      log.warn({ account_id: account.id, reason: error.message }, 'the mail server refused a mail for good');
      result = 'refused';
    }
  }
  await store.mails.noteOver(id);
  return result;
}
