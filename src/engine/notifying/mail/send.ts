import type { Logger } from 'pino';
import type { Store } from '../../../store/store.ts';
import type { Mailer } from '../../../wire/mailer.ts';

interface Dependencies {
  store: Store;
  mailer: Mailer;
  log: Logger;
}

/** Sends a stored mail to those of its account's present addresses that lack it. Throws if any is worth trying again. */
export async function sendMail(
  { store, mailer, log }: Dependencies,
  id: string,
): Promise<'sent' | 'refused' | 'not needed'> {
  const mail = await store.mails.findUnsent(id);
  const account = mail && (await store.accounts.find(mail.account));
  const to = account?.notifyEmails?.filter((address) => !mail?.doneFor?.includes(address)) ?? [];
  if (!mail || !account || to.length === 0) {
    await store.mails.noteOver(id);
    return 'not needed';
  }

  const rejections = await mailer.send({ id, to, subject: mail.subject, text: mail.text });
  for (const { to: address, reason, isFinal } of rejections) {
    const message = isFinal ? 'the mail server refused a mail for good' : 'a mail was not sent and will be tried again';
    log.warn({ account_id: account.id, to: address, reason }, message);
  }
  const passing = rejections.filter(({ isFinal }) => !isFinal);
  if (passing.length === 0) {
    await store.mails.noteOver(id);
    return rejections.length === to.length ? 'refused' : 'sent';
  }
  const done = to.filter((address) => !passing.some((each) => each.to === address));
  if (done.length > 0) await store.mails.noteDoneFor(id, done);
  // The server's words may hold an address, which must not stay in the workflow's history.
  throw new Error(`The mail did not go to ${passing.length} of its addresses. The service's log has the reasons.`);
}
