import type { Account } from '../../api/types.ts';
import { go, href } from '../../shell/place.ts';
import { useSession } from '../../shell/session.ts';
import { ActionButton } from '../../ui/actions.tsx';
import { textOf } from '../../ui/form-values.ts';
import { Card, PageHead } from '../../ui/page.tsx';
import { LiveTable } from '../../ui/table.tsx';
import { Time } from '../../ui/values.tsx';
import { AccountForm, PortalLinkForm } from './account-dialogs.tsx';

function goToAccount(event: SubmitEvent) {
  event.preventDefault();
  go(`/accounts/${textOf(new FormData(event.target as HTMLFormElement), 'id')}`);
}

export const AccountTools = ({ id }: { id: string }) => (
  <div class="actions">
    <a class="button" href={href('/', { account: id })}>
      Open
    </a>
    {useSession().mayMakeLinks && (
      <ActionButton label="Portal link" does={<PortalLinkForm accountId={id} />} needsNoManage />
    )}
  </div>
);

export const AccountsPage = () => (
  <>
    <PageHead title="Accounts" about="One for each of your customers, with its own endpoints, events and keys.">
      <form onSubmit={goToAccount}>
        <input name="id" type="search" required aria-label="Go to an account ID" placeholder="Go to an account ID" />
      </form>
      <ActionButton label="New account" look="primary" does={<AccountForm />} />
    </PageHead>
    <Card>
      <LiveTable<Account>
        path="/v1/accounts"
        idOf={({ id }) => id}
        empty={null}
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
