import type { Alert } from '../../api/types.ts';
import { useResource } from '../../api/use-resource.ts';
import { useView } from '../../shell/place.ts';
import { useSession } from '../../shell/session.ts';
import { Empty, Loaded } from '../../ui/loaded.tsx';
import { Notice } from '../../ui/notice.tsx';
import { Card, Facts, PageHead, Switch } from '../../ui/page.tsx';
import { ConditionBadge } from '../endpoints/condition.tsx';
import { EventTable } from '../events/event-table.tsx';
import { VerifySnippet } from '../shared/secrets.tsx';
import { filterText, SubscribedTo } from '../shared/subscription-fields.tsx';
import { AddressFacts, AddressTrouble, SendLog } from './address.tsx';
import { AlertActions } from './alert-actions.tsx';
import { alertPath, NO_SECRET } from './alert-form.tsx';

const VIEWS = { matches: 'Matches', log: 'Log', signing: 'Signing' };

export function AlertPage({ id }: { id: string }) {
  const { api } = useSession();
  const views = useView(VIEWS);
  const view = views.value;
  const path = alertPath({ id });
  return (
    <Loaded resource={useResource(id, () => api.get<Alert>(path, NO_SECRET))}>
      {(alert) => (
        <>
          <PageHead title={alert.name} badge={<ConditionBadge of={alert} />} parent={['/alerts', 'Alerts']}>
            <AlertActions alert={alert} leaveTo="/alerts" />
          </PageHead>
          {!alert.matching && <Notice tone="plain" title="While it is paused, new events are not matched." />}
          {alert.endpoint_id && <AddressTrouble id={alert.endpoint_id} />}
          <Card>
            <Facts
              facts={{
                Events: <SubscribedTo events={alert.events} />,
                Filter: filterText(alert.filter) && <code>{alert.filter}</code>,
                'Sent to': alert.endpoint_id ? 'This page and a webhook' : 'This page only',
              }}
            />
            {alert.endpoint_id && <AddressFacts path={path} address={alert} />}
          </Card>
          <Switch {...views} />
          <Card>
            {view === 'matches' && (
              <EventTable
                path={`${path}/events`}
                areMatches
                empty={
                  <Empty icon="bell" title="No matches yet">
                    <p>Events that are published from now on, and match, show here.</p>
                  </Empty>
                }
              />
            )}
            {view === 'log' && <SendLog path={path} limit={25} />}
            {view === 'signing' && <VerifySnippet signature="sha256" />}
          </Card>
        </>
      )}
    </Loaded>
  );
}
