import { useState } from 'preact/hooks';
import type { Api } from '../api/api.ts';
import type { Endpoint } from '../api/types.ts';
import { useResource } from '../api/use-resource.ts';
import { useSession } from '../shell/session.ts';
import { number } from '../text/format.ts';
import { Notice } from '../ui/notice.tsx';
import { Card, PageHead } from '../ui/page.tsx';
import { Activity } from './activity/activity.tsx';
import { AddEndpoint } from './endpoints/endpoint-actions.tsx';
import { EndpointTable, NoEndpoints } from './endpoints/endpoint-table.tsx';
import { Trouble } from './endpoints/trouble.tsx';
import { NotifyEmailsCard } from './shared/notify-emails.tsx';

const MOST_NOTICES = 3;

const findTroubled = (api: Api) =>
  api.listAll<Endpoint>('/v1/webhook_endpoints', { needs_attention: true, include_alerts: true });

function Troubles() {
  const { api } = useSession();
  const [showsAll, setShowsAll] = useState(false);
  const { value: troubled = [], problem } = useResource('', () => findTroubled(api));
  const shown = showsAll ? troubled : troubled.slice(0, MOST_NOTICES);
  const more = troubled.length - shown.length;
  return (
    <>
      {problem && (
        <Notice tone="bad" title={`Endpoints that need attention could not be looked for. ${problem.message}`} />
      )}
      {shown.map((endpoint) => (
        <Trouble key={endpoint.id} endpoint={endpoint} named />
      ))}
      {more > 0 && (
        <button type="button" onClick={() => setShowsAll(true)}>
          Show {number(more)} more that {more === 1 ? 'needs' : 'need'} attention
        </button>
      )}
    </>
  );
}

export function OverviewPage() {
  return (
    <>
      <PageHead title="Overview" about="How your webhooks are doing, live.">
        <AddEndpoint />
      </PageHead>
      <Troubles />
      <Activity />
      <Card title="Endpoints">
        <EndpointTable query={{ limit: 10 }} empty={<NoEndpoints />} />
      </Card>
      <NotifyEmailsCard accountId={useSession().accountId} />
    </>
  );
}
