import { Empty } from '../../ui/loaded.tsx';
import { Card, PageHead } from '../../ui/page.tsx';
import { SELECTIONS } from '../endpoints/condition.tsx';
import { EndpointTable } from '../endpoints/endpoint-table.tsx';

const section = (view: 'failing' | 'paused', title: string) => (
  <Card title={title}>
    <EndpointTable
      query={{ all_accounts: true, include_alerts: true, ...SELECTIONS[view] }}
      pageParameter={view}
      empty={<Empty icon="check" title={`No endpoint is ${view}`} />}
    />
  </Card>
);

export const HealthPage = () => (
  <>
    <PageHead title="Health" about="Endpoints that are not delivering, across all accounts." />
    {section('failing', 'Failing')}
    {section('paused', 'Paused')}
  </>
);
