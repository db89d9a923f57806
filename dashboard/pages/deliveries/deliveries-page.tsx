import type { EventDetail } from '../../api/types.ts';
import { useResource } from '../../api/use-resource.ts';
import { useSession } from '../../shell/session.ts';
import { capitalised } from '../../text/format.ts';
import { FilterBar, InputFilter, NoMatches, SelectFilter, SpanFilter, useFilters } from '../../ui/filters.tsx';
import { Notice } from '../../ui/notice.tsx';
import { Card, PageHead } from '../../ui/page.tsx';
import { EndpointLinks, useDirectory } from '../endpoints/directory.tsx';
import { DeliveryTable, TONES } from './delivery-table.tsx';

/** The endpoints whose queue still holds the event that the list is filtered by. */
function useQueuedFor(eventId?: string, endpointId?: string): string[] {
  const { api } = useSession();
  const read = async () => (eventId ? api.getEvent<EventDetail>(`/v1/events/${encodeURIComponent(eventId)}`) : null);
  const queuedFor = useResource(eventId ?? '', read).value?.queued_for ?? [];
  return queuedFor.filter((id) => !endpointId || id === endpointId);
}

export function DeliveriesPage() {
  const filters = useFilters('endpoint_id', 'status', 'event_type', 'tag', 'event_id', 'since', 'until');
  const directory = useDirectory();
  const queuedFor = useQueuedFor(filters.values.event_id, filters.values.endpoint_id);
  return (
    <>
      <PageHead title="Deliveries" about="Each message to an endpoint, and what became of it." />
      <FilterBar filters={filters}>
        <SelectFilter name="endpoint_id" label="Endpoint" options={[...(directory.value ?? [])]} />
        <SelectFilter
          name="status"
          label="Status"
          options={Object.keys(TONES).map((status) => [status, capitalised(status)])}
        />
        <InputFilter name="event_type" label="Type" placeholder="Any, or order.*" />
        <InputFilter name="tag" label="Tag" placeholder="Any" />
        <InputFilter name="event_id" label="Event ID" placeholder="evt_…" />
        <SpanFilter />
      </FilterBar>
      <Card>
        {queuedFor.length > 0 && (
          <Notice tone="plain" title="This event is still queued, and has no delivery yet, for:">
            <EndpointLinks ids={queuedFor} />
          </Notice>
        )}
        <DeliveryTable
          query={filters.values}
          namesEndpoints
          empty={filters.inUse ? queuedFor.length === 0 && <NoMatches /> : undefined}
        />
      </Card>
    </>
  );
}
