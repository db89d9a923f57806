import type { Account } from '../../api/types.ts';
import { changeQuery, href, usePlace } from '../../shell/place.ts';
import { ActionButton } from '../../ui/actions.tsx';
import { Empty } from '../../ui/loaded.tsx';
import { Card, PageHead } from '../../ui/page.tsx';
import { LiveTable } from '../../ui/table.tsx';
import { Time } from '../../ui/values.tsx';
import { AccountForm, PortalLinkForm } from './account-dialogs.tsx';

export const AccountTools = ({ id }: { id: string }) => (
  <div class="actions">
    <a class="button" href={href('/', { account: id })}>
      Open
    </a>
    <ActionButton label="Portal link" needs="createPortalSession" does={<PortalLinkForm accountId={id} />} />
  </div>
);

export function AccountsPage() {
  const { q } = usePlace().query;
  return (
    <>
      <PageHead title="Accounts" about="One for each of your customers, with its own endpoints, events and keys.">
        <input
          type="search"
          maxLength={256}
          aria-label="Find an account"
          placeholder="Name, id or uid"
          defaultValue={q}
          onInput={(event) => changeQuery({ q: event.currentTarget.value.trim(), page: null })}
        />
        <ActionButton label="New account" needs="putAccount" look="primary" does={<AccountForm />} />
      </PageHead>
      <Card>
        <LiveTable<Account>
          path="/v1/accounts"
          idOf={({ id }) => id}
          query={{ q }}
          empty={<Empty icon="info" title="No account matches" />}
          columns={[
            {
              title: 'Account',
              kind: 'main',
              cell: ({ id, name }) => <a href={href(`/accounts/${id}`)}>{name || id}</a>,
            },
            { title: 'ID', cell: ({ id }) => <code class="clipped">{id}</code> },
            { title: 'Created', cell: ({ created_at }) => <Time value={created_at} /> },
            { title: 'Actions', kind: 'tools', cell: ({ id }) => <AccountTools id={id} /> },
          ]}
        />
      </Card>
    </>
  );
}
