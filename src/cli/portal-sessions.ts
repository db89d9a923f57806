import { counted } from '../model/text.ts';
import { type ApiOptions, connect } from './connect.ts';
import { UsageError } from './failure.ts';
import { type ListOptions, pageSize, printList } from './listing.ts';
import { printResult } from './output.ts';

function accountOf({ account }: ApiOptions): string {
  if (!account) throw new UsageError('Name the account with --account.');
  return account;
}

export function list(options: ListOptions) {
  const call = { path: { id: accountOf(options) }, query: { limit: pageSize(options) } };
  return printList(options, connect(options).list('GET /v1/accounts/{id}/portal_sessions', call), {
    ID: (session) => session.id,
    ROLE: (session) => session.role,
    CREATED: (session) => session.created_at,
    'MADE BY': (session) => session.created_by?.key_name ?? '',
    EXPIRES: (session) => session.expires_at,
  });
}

export async function revoke(session_id: string | undefined, options: ApiOptions & { all?: true }): Promise<void> {
  if (Boolean(session_id) === Boolean(options.all)) throw new UsageError("Give either a link's id or --all.");
  const id = accountOf(options);
  const client = connect(options);
  let result = { revoked: 1 };
  if (session_id)
    await client.request('DELETE /v1/accounts/{id}/portal_sessions/{session_id}', { path: { id, session_id } });
  else result = await client.request('DELETE /v1/accounts/{id}/portal_sessions', { path: { id } });
  printResult(options, result, `Ended ${counted(result.revoked, 'link')}.`);
}
