import { useView } from '../../shell/place.ts';
import { Empty } from '../../ui/loaded.tsx';
import { Card, PageHead, Switch } from '../../ui/page.tsx';
import { SELECTIONS } from './condition.tsx';
import { AddEndpoint } from './endpoint-actions.tsx';
import { EndpointTable, NoEndpoints } from './endpoint-table.tsx';

export function EndpointsPage() {
  const view = useView({ all: 'All', failing: 'Failing', paused: 'Paused', disabled: 'Disabled' });
  return (
    <>
      <PageHead title="Endpoints" about="The URLs that your events are sent to.">
        <Switch {...view} />
        <AddEndpoint />
      </PageHead>
      <Card>
        <EndpointTable
          query={SELECTIONS[view.value]}
          empty={view.value === 'all' ? <NoEndpoints /> : <Empty icon="check" title={`No endpoint is ${view.value}`} />}
        />
      </Card>
    </>
  );
}
