import { counted } from '../model/text.ts';
import { type ApiOptions, connect } from './connect.ts';
import { type ListOptions, pageSize, printList } from './listing.ts';
import { printResult } from './output.ts';

interface Filters {
  tag?: string;
  idempotencyKey?: string;
  id?: string;
  type?: string;
  search?: string;
  unheard?: true;
  since?: string;
  until?: string;
  allAccounts?: true;
}

export function list(options: ListOptions & Filters) {
  const { tag, type, since, until, allAccounts } = options;
  const query = {
    ...{ tag, type, since, until, idempotency_key: options.idempotencyKey, event_id: options.id, q: options.search },
    ...{
      all_accounts: allAccounts,
      recipients: options.unheard && (0 as const),
      preview: !options.json,
      limit: pageSize(options),
    },
  };
  return printList(options, connect(options).list('GET /v1/events', { query }), {
    ID: (event) => event.id,
    ...(allAccounts && { ACCOUNT: (event: { account_id?: string }) => event.account_id ?? null }),
    CREATED: (event) => event.created_at,
    TYPE: (event) => event.type,
    TAGS: (event) => event.tags.join(',') || null,
    DATA: ({ match, withheld, data_preview = withheld ? 'withheld' : 'erased' }) =>
      (match ? match.before.slice(-20) + match.text + match.after : data_preview).replace(/\s+/g, ' ').slice(0, 60),
  });
}

export async function erase(options: ApiOptions & { tag: string; dryRun?: true }): Promise<void> {
  const result = await connect(options).request('POST /v1/events/erase', {
    body: { tag: options.tag, dry_run: options.dryRun },
  });
  printResult(options, result, `${options.dryRun ? 'Would erase' : 'Erased'} ${counted(result.erased, 'event')}.`);
}
