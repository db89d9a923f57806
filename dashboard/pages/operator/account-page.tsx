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
  const { api, may, accountId } = useSession();
  const path = `/v1/accounts/${id}`;
  const remove =
    !BUILT_IN.includes(id) &&
    deleteAction({
      path,
      noun: 'account',
      needs: 'deleteAccount',
      consequence: {
        read: (reader) => reader.on(id).listAll<Endpoint>('/v1/webhook_endpoints', { include_alerts: true }),
        tell: (endpoints) =>
          `The keys of ${id} stop working and nothing more is sent. ${willDrop(
            endpoints.reduce((sum, { backlog }) => sum + backlog, 0),
          )} Its endpoints, events and log are erased for good.`,
      },
      leaveTo: '/accounts',
      leavesAccount: id === accountId,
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
            <ActionBar
              actions={[]}
              more={[{ label: 'Rename', needs: 'changeAccount', does: <AccountForm account={account} /> }, remove]}
            />
          </PageHead>
          <LimitsCard account={account} />
          <NotifyEmailsCard accountId={id} />
          {may('listKeys') && <KeysCard accountId={id} />}
          {may('listPortalSessions') && <PortalLinksCard accountId={id} />}
        </>
      )}
    </Loaded>
  );
}
