import type { Backlog } from '../../api/types.ts';
import { SELDOM_MS, useResource } from '../../api/use-resource.ts';
import { href } from '../../shell/place.ts';
import { PauseSendingButton } from '../../shell/sending.tsx';
import { useSession } from '../../shell/session.ts';
import { count } from '../../text/format.ts';
import type { Query } from '../../text/query-string.ts';
import { ActionButton } from '../../ui/actions.tsx';
import { Empty, Loaded } from '../../ui/loaded.tsx';
import { Card, Facts, PageHead } from '../../ui/page.tsx';
import { Time } from '../../ui/values.tsx';
import { EndpointTable } from '../endpoints/endpoint-table.tsx';
import { OperationDialog } from './operation-dialog.tsx';
import { OperationsCard } from './operations-card.tsx';

const section = (name: string, title: string, none: string, query: Query) => (
  <Card title={title}>
    <EndpointTable
      query={{ all_accounts: true, include_alerts: true, ...query }}
      pageParameter={name}
      empty={<Empty icon="check" title={none} />}
    />
  </Card>
);

function WholeBacklog() {
  const { api } = useSession();
  return (
    <Card title="Backlog">
      <Loaded resource={useResource('', () => api.get<Backlog>('/v1/backlog'), SELDOM_MS)}>
        {({ events, oldest }) => (
          <Facts
            facts={{
              Waiting: events > 0 ? count(events, 'event') : 'Nothing',
              'The oldest': oldest && (
                <a href={href(`/endpoints/${oldest.endpoint_id}`, { account: oldest.account_id })}>
                  queued <Time value={oldest.since} />, for {oldest.account_id}
                </a>
              ),
            }}
          />
        )}
      </Loaded>
    </Card>
  );
}

export const HealthPage = () => (
  <>
    <PageHead title="Health" about="Endpoints that are not delivering, across all accounts.">
      <PauseSendingButton />
      <ActionButton label="Act on many" needs="startOperation" look="primary" does={<OperationDialog />} />
    </PageHead>
    <OperationsCard />
    <WholeBacklog />
    {section('attention', 'Need attention', 'No endpoint needs attention', { needs_attention: true })}
    {section('paused', 'Paused by their accounts', 'No other endpoint is paused', {
      status: 'paused',
      enabled: true,
      needs_attention: 'false',
    })}
  </>
);
