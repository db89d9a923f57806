import { type ApiOptions, connect } from './connect.ts';
import { printResult } from './output.ts';

export async function notify(addresses: string[], options: ApiOptions & { nobody?: true }): Promise<void> {
  const client = connect(options);
  const body = { notify_emails: addresses.flatMap((text) => text.split(',')).filter(Boolean) };
  const changes = addresses.length > 0 || options.nobody;
  const account = await (changes ? client.request('PATCH /v1/account', { body }) : client.request('GET /v1/account'));
  printResult(options, account, `Mail about ${account.id} goes to ${account.notify_emails.join(', ') || 'nobody'}.`);
}

type Limit = number | 'none';

export async function limits(
  options: ApiOptions & { endpoints?: Limit; eventsPerSecond?: Limit; attemptsPerSecond?: Limit },
) {
  const client = connect(options);
  const given = {
    endpoints: options.endpoints,
    events_per_second: options.eventsPerSecond,
    attempts_per_second: options.attemptsPerSecond,
  };
  const changes = Object.entries(given).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, value === 'none' ? null : value]],
  );
  // Read first, as a PUT would create an account whose id was mistyped.
  let account = await client.request('GET /v1/account');
  if (changes.length > 0)
    account = await client.request('PUT /v1/accounts/{id}', {
      path: { id: account.id },
      body: { limits: Object.fromEntries(changes) },
    });
  const inWords = Object.entries(account.limits).map(([name, value]) => `${name} ${value ?? 'none'}`);
  printResult(options, account, `Limits of ${account.id}: ${inWords.join(', ')}.`);
}
