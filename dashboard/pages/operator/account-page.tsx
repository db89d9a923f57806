import type { Account, Endpoint } from '../../api/types.ts';
import { useResource } from '../../api/use-resource.ts';
import { useSession } from '../../shell/session.ts';
import { ActionBar } from '../../ui/actions.tsx';
import { Copyable } from '../../ui/code.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { PageHead } from '../../ui/page.tsx';
import { deleteAction } from '../shared/delete-action.tsx';
import { willDrop } from '../shared/dropping.ts';
import { NotifyEmailsCard } from '../shared/notify-emails.tsx';
import { KeysCard, PortalLinksCard } from './account-access.tsx';
import { AccountForm } from './account-dialogs.tsx';
import { LimitsCard } from './account-limits.tsx';
import { AccountTools } from './accounts-page.tsx';

const BUILT_IN = ['default', '_operator'];

export function AccountPage({ id }: { id: string }) {
  const { api, isAdmin, mayMakeLinks } = useSession();
  const path = `/v1/accounts/${id}`;
  const remove =
    isAdmin &&
    !BUILT_IN.includes(id) &&
    deleteAction({
      path,
      noun: 'account',
      consequence: {
        read: (reader) => reader.on(id).listAll<Endpoint>('/v1/webhook_endpoints', { include_alerts: true }),
        tell: (endpoints) =>
          `The keys of ${id} stop working and nothing more is sent. ${willDrop(
            endpoints.reduce((sum, { backlog }) => sum + backlog, 0),
          )} Its endpoints, events and log are erased for good.`,
      },
      leaveTo: '/accounts',
    });

  return (
    <Loaded resource={useResource(id, () => api.get<Account>(path))}>
      {(account) => (
        <>
          <PageHead
            title={account.name || id}
            about={<Copyable text={id} what="the id" />}
            parent={['/accounts', 'Accounts']}
          >
            <AccountTools id={id} />
            <ActionBar actions={[]} more={[{ label: 'Rename', does: <AccountForm account={account} /> }, remove]} />
          </PageHead>
          <LimitsCard account={account} />
          <NotifyEmailsCard accountId={id} />
          {isAdmin && <KeysCard accountId={id} />}
          {mayMakeLinks && <PortalLinksCard accountId={id} />}
        </>
      )}
    </Loaded>
  );
}
