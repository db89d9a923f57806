import { type ApiOptions, connect } from './connect.ts';
import { printResult } from './output.ts';

export async function notify(addresses: string[], options: ApiOptions & { nobody?: true }): Promise<void> {
  const client = connect(options);
  const body = { notify_emails: addresses.flatMap((text) => text.split(',')).filter(Boolean) };
  const changes = addresses.length > 0 || options.nobody;
  const account = await (changes ? client.request('PATCH /v1/account', { body }) : client.request('GET /v1/account'));
  printResult(options, account, `Mail about ${account.id} goes to ${account.notify_emails.join(', ') || 'nobody'}.`);
}
