import type { Account, Endpoint, Page } from '../../api/types.ts';
import { SELDOM_MS, useResource } from '../../api/use-resource.ts';
import { href } from '../../shell/place.ts';
import { useSession } from '../../shell/session.ts';
import { Card } from '../../ui/page.tsx';
import { Table } from '../../ui/table.tsx';

const MOST_SHOWN = 10;

const More = ({ page }: { page: Page<unknown> }) =>
  page.next_cursor ? <small>There are more. Type more of it to narrow them down.</small> : null;

export function AccountMatches({ text }: { text: string }) {
  const { api } = useSession();
  const page = useResource(
    text,
    () => api.list<Account>('/v1/accounts', { q: text, limit: MOST_SHOWN }),
    SELDOM_MS,
  ).value;
  if (!page?.data.length) return null;
  return (
    <Card title="Accounts">
      <Table
        rows={page.data}
        idOf={({ id }) => id}
        columns={[
          {
            title: 'Account',
            kind: 'main',
            cell: ({ id, name }) => <a href={href('/', { account: id })}>{name || id}</a>,
          },
          { title: 'ID', cell: ({ id }) => <code class="clipped">{id}</code> },
        ]}
      />
      <More page={page} />
    </Card>
  );
}

/** The endpoints whose host holds the text, or is that of the URL. */
export function HostMatches({ text }: { text: string }) {
  const { api, isOperator } = useSession();
  const host = /^(?:https?:\/\/)?([\p{L}\p{N}_.:[\]-]{2,250})(?:[/?#]|$)/iu.exec(text)?.[1];
  const query = { host: `*${host}*`, all_accounts: isOperator, limit: MOST_SHOWN };
  const page = useResource(
    text,
    async () => (host ? api.list<Endpoint>('/v1/webhook_endpoints', query) : null),
    SELDOM_MS,
  ).value;
  if (!page?.data.length) return null;
  return (
    <Card title="Endpoints at this host">
      <Table
        rows={page.data}
        idOf={({ id }) => id}
        columns={[
          {
            title: 'Endpoint',
            kind: 'main',
            cell: ({ id, url, account_id }) => (
              <a href={href(`/endpoints/${id}`, { account: isOperator && account_id })}>{url}</a>
            ),
          },
          isOperator && {
            title: 'Account',
            cell: (row) => <span class="clipped">{row.account_name || row.account_id}</span>,
          },
        ]}
      />
      <More page={page} />
    </Card>
  );
}
