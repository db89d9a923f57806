import type { Alert } from '../../api/types.ts';
import { href } from '../../shell/place.ts';
import { useSession } from '../../shell/session.ts';
import { ActionButton } from '../../ui/actions.tsx';
import { Empty } from '../../ui/loaded.tsx';
import { Card, PageHead } from '../../ui/page.tsx';
import { LiveTable } from '../../ui/table.tsx';
import { STATUS_COLUMN } from '../endpoints/condition.tsx';
import { SubscribedTo } from '../shared/subscription-fields.tsx';
import { AlertActions } from './alert-actions.tsx';
import { AlertForm, NO_SECRET, othersAt } from './alert-form.tsx';
import { ConnectionCard } from './connection-card.tsx';

export function AlertsPage() {
  const { may } = useSession();
  return (
    <>
      <PageHead title="Alerts" about="Saved matches over your events, collected here and sent in batches.">
        <ActionButton label="New alert" needs="createAlert" look="primary" does={<AlertForm />} />
      </PageHead>
      <Card>
        <LiveTable<Alert>
          path="/api/v1/alerts"
          query={NO_SECRET}
          idOf={({ id }) => id}
          empty={
            <Empty icon="bell" title="No alerts yet">
              <p>An alert picks out the events you care about, such as orders above some amount.</p>
            </Empty>
          }
          columns={[
            {
              title: 'Alert',
              kind: 'main',
              cell: (alert) => (
                <>
                  <a href={href(`/alerts/${alert.id}`)}>{alert.name}</a>
                  <small>{alert.webhook_url ?? 'This page only'}</small>
                  {othersAt(alert) && <small>Shares its URL with {othersAt(alert)}</small>}
                </>
              ),
            },
            { title: 'Events', cell: ({ events, filter }) => <SubscribedTo {...{ events, filter }} most={1} /> },
            STATUS_COLUMN,
            may('testAlert') && { title: 'Actions', kind: 'tools', cell: (alert) => <AlertActions alert={alert} /> },
          ]}
        />
      </Card>
      <ConnectionCard />
    </>
  );
}
