import type { Api } from '../../api/api.ts';
import type { Key, OpenPortalSession } from '../../api/types.ts';
import type { RouteName } from '../../shell/session.ts';
import { count } from '../../text/format.ts';
import { ActionBar, ActionButton } from '../../ui/actions.tsx';
import { CountedDialog } from '../../ui/counted-dialog.tsx';
import { Empty } from '../../ui/loaded.tsx';
import { Card } from '../../ui/page.tsx';
import { type Column, LiveTable } from '../../ui/table.tsx';
import { Time } from '../../ui/values.tsx';
import { deleteAction } from '../shared/delete-action.tsx';
import { KeyForm, ROLES } from './account-dialogs.tsx';

type Access = Key | OpenPortalSession;

const columnsOf = (title: string): Column<Access>[] => [
  {
    title,
    kind: 'main',
    cell: (access) => (
      <>
        <span>
          {'actor' in access ? access.actor : access.name} <code>••••••••{access.key_last4}</code>
        </span>
        <small>{access.id}</small>
      </>
    ),
  },
  {
    title: 'Role',
    cell: (access) => (
      <>
        <span title={ROLES[access.role].hint}>{ROLES[access.role].label}</span>
        {'capabilities' in access && access.capabilities && (
          <small> and {access.capabilities.join(', ').replaceAll('_', ' ')}</small>
        )}
      </>
    ),
  },
  { title: 'Created', cell: ({ created_at }) => <Time value={created_at} /> },
];

const revokeColumn = (path: string, noun: string, needs: RouteName): Column<Access> => ({
  title: 'Actions',
  kind: 'tools',
  cell({ id, key_last4 }) {
    const consequence = `Whoever uses the ${noun} that ends in ${key_last4} is refused from now on.`;
    return <ActionBar actions={[deleteAction({ path: `${path}/${id}`, verb: 'Revoke', noun, needs, consequence })]} />;
  },
});

export function KeysCard({ accountId }: { accountId: string }) {
  const path = `/v1/accounts/${accountId}/keys`;
  return (
    <Card
      title="API keys"
      tools={<ActionButton label="New key" needs="createKey" does={<KeyForm accountId={accountId} />} />}
    >
      <LiveTable<Key>
        path={path}
        idOf={({ id }) => id}
        empty={
          <Empty icon="people" title="No keys yet">
            <p>A key lets a program act on this account, and on no other.</p>
          </Empty>
        }
        columns={[...columnsOf('Key'), revokeColumn(path, 'key', 'revokeKey')]}
      />
    </Card>
  );
}

function RevokeAllDialog({ path }: { path: string }) {
  async function revoke(api: Api) {
    const { revoked } = await api.write<{ revoked: number }>('DELETE', path);
    return `Revoked ${count(revoked, 'link')}.`;
  }
  return (
    <CountedDialog
      title="Revoke every portal link?"
      action="Revoke all links"
      danger
      read={(api) => api.listAll(path)}
      onSubmit={revoke}
    >
      {(links) => (
        <p>This ends {count(links.length, 'link')}, and signs out whoever is using one. The account's API keys stay.</p>
      )}
    </CountedDialog>
  );
}

export function PortalLinksCard({ accountId }: { accountId: string }) {
  const path = `/v1/accounts/${accountId}/portal_sessions`;
  return (
    <Card
      title="Portal links"
      tools={
        <ActionButton
          label="Revoke all"
          needs="revokePortalSessions"
          look="danger"
          does={<RevokeAllDialog path={path} />}
        />
      }
    >
      <LiveTable<OpenPortalSession>
        path={path}
        pageParameter="links_page"
        idOf={({ id }) => id}
        empty={
          <Empty icon="people" title="No open links">
            <p>A portal link shows here until it ends, whether it was made here or through the API.</p>
          </Empty>
        }
        columns={[
          ...columnsOf('Link'),
          {
            title: 'Made by',
            cell: ({ created_by }) => <span title={created_by?.key_id}>{created_by?.key_name}</span>,
          },
          { title: 'Expires', cell: ({ expires_at }) => <Time value={expires_at} /> },
          revokeColumn(path, 'link', 'revokePortalSession'),
        ]}
      />
    </Card>
  );
}
