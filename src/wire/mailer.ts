import { createTransport } from 'nodemailer';

const TIMEOUT_MS = 20_000;

export interface MailSettings {
  smtpUrl: string;
  from: string;
}

/** The server will not take this mail however often it is offered. */
export class MailRefused extends Error {
  override name = 'MailRefused';
}

export type Mailer = ReturnType<typeof createMailer>;

export function createMailer({ smtpUrl, from }: MailSettings, brand: string) {
  const transport = createTransport({
    url: smtpUrl,
    ...{ connectionTimeout: TIMEOUT_MS, greetingTimeout: TIMEOUT_MS, socketTimeout: TIMEOUT_MS },
  });
  const sender = from.includes('<') ? from : { name: brand, address: from };
  const domain = /@([^@>]+)>?$/.exec(from)?.[1];

  return {
    /** A repeat has the same `Message-ID`. */
    async send({ id, ...mail }: { id: string; to: string[]; subject: string; text: string }): Promise<void> {
      const headers = { 'Auto-Submitted': 'auto-generated' };
      await transport.sendMail({ ...mail, from: sender, messageId: `<${id}@${domain}>`, headers }).catch((error) => {
        // A refused login or sender is the operator's to mend, after which the mail should still go.
        const isAboutThisMail = error.command === 'RCPT TO' || error.command === 'DATA';
        throw isAboutThisMail && error.responseCode >= 500 ? new MailRefused(error.message) : error;
      });
    },
  };
}
