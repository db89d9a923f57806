import { createTransport } from 'nodemailer';

const TIMEOUT_MS = 20_000;

export interface MailSettings {
  smtpUrl: string;
  from: string;
}

/** What kept a mail from one address. */
export interface Rejection {
  to: string;
  reason: string;
  /** The address will not take it however often it is offered. */
  isFinal: boolean;
}

interface SmtpError extends Error {
  command?: string;
  response?: string;
  recipient?: string;
  rejectedErrors?: SmtpError[];
}

/** RFC 3463: the destination's address or its mailbox. 5.1.7 and 5.1.8 are the sender's address. */
const ABOUT_RECIPIENT = /^5\.(1\.([0-6]|10)|2\.\d+)$/;
const ABOUT_US = /sender|relay|authenticat|\bauth\b|\bspf\b|starttls|your (ip|domain|account)|client host/i;

/**
 * Servers hold back their verdict on our sender, login or address until `RCPT TO` or later. That is the operator's to
 * mend, after which the mail should still go. So only a 5xx that is about the recipient is final.
 */
export function isFinal({ command, response = '' }: Pick<SmtpError, 'command' | 'response'>): boolean {
  const [, enhanced] = /^\d{3}[ -]#?(\d\.\d+\.\d+)/.exec(response) ?? [];
  if (command !== 'RCPT TO' || !/^5(01|5[0-6])/.test(response)) return false;
  if (ABOUT_US.test(response.replace(/\S+@\S+/g, '').replace(/relay recipient table/i, ''))) return false;
  return enhanced ? ABOUT_RECIPIENT.test(enhanced) : !response.startsWith('554');
}

export type Mailer = ReturnType<typeof createMailer>;

export function createMailer({ smtpUrl, from }: MailSettings, brand: string) {
  const { username, searchParams } = new URL(smtpUrl);
  const transport = createTransport({
    url: smtpUrl,
    // Whoever is on the way can hide the server's offer of STARTTLS, and would then be given the password.
    ...(username && !searchParams.has('requireTLS') && { requireTLS: true }),
    ...{ connectionTimeout: TIMEOUT_MS, greetingTimeout: TIMEOUT_MS, socketTimeout: TIMEOUT_MS },
  });
  const sender = from.includes('<') ? from : { name: brand, address: from };
  const domain = /@([^@>]+)>?$/.exec(from)?.[1];

  return {
    /** Gives the addresses that did not get it. A repeat has the same `Message-ID`. */
    async send({ id, ...mail }: { id: string; to: string[]; subject: string; text: string }): Promise<Rejection[]> {
      const headers = { 'Auto-Submitted': 'auto-generated' };
      const rejection = (to: string, error: SmtpError) => ({ to, reason: error.message, isFinal: isFinal(error) });
      // The library changes the case of a domain.
      const errorOf = (to: string, errors: SmtpError[] = []) =>
        errors.find(({ recipient }) => recipient?.replaceAll('"', '').toLowerCase() === to.toLowerCase());
      try {
        const sent = await transport.sendMail({ ...mail, from: sender, messageId: `<${id}@${domain}>`, headers });
        const { rejectedErrors } = sent as Pick<SmtpError, 'rejectedErrors'>;
        return mail.to.flatMap((to) => {
          const error = errorOf(to, rejectedErrors);
          return error ? rejection(to, error) : [];
        });
      } catch (thrown) {
        const error = thrown as SmtpError;
        return mail.to.map((to) => rejection(to, errorOf(to, error.rejectedErrors) ?? error));
      }
    },
  };
}
