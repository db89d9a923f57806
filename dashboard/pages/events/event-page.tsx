import { useMemo } from 'preact/hooks';
import { eventFinder } from '../../../src/model/text-search.ts';
import type { Api } from '../../api/api.ts';
import type { Delivery, EventDetail } from '../../api/types.ts';
import { useResource } from '../../api/use-resource.ts';
import { href, usePlace } from '../../shell/place.ts';
import { useSession } from '../../shell/session.ts';
import { count, dateAndTime, number } from '../../text/format.ts';
import { ActionBar } from '../../ui/actions.tsx';
import { CodeBlock, Copyable } from '../../ui/code.tsx';
import { Empty, Loaded } from '../../ui/loaded.tsx';
import { Badge } from '../../ui/notice.tsx';
import { Card, Facts, PageHead } from '../../ui/page.tsx';
import { Withheld } from '../../ui/withheld.tsx';
import { isFinal } from '../deliveries/delivery-actions.tsx';
import { DeliveryTable } from '../deliveries/delivery-table.tsx';
import { EndpointLinks } from '../endpoints/directory.tsx';
import { deleteAction } from '../shared/delete-action.tsx';
import { Matched } from './event-table.tsx';

/** How many endpoints have yet to get it: it is in their queue, or in a delivery that is not finished. */
async function countOwed(api: Api, id: string): Promise<number> {
  const { queued_for } = await api.getEvent<EventDetail>(`/v1/events/${id}`);
  const deliveries = await api.listAll<Delivery>('/v1/deliveries', { event_id: id });
  return new Set([...queued_for, ...deliveries.filter((each) => !isFinal(each)).map((each) => each.endpoint_id)]).size;
}

const erasure = (id: string) =>
  deleteAction({
    path: `/v1/events/${id}`,
    verb: 'Erase',
    noun: 'event',
    needs: 'eraseEvent',
    consequence: {
      read: (api) => countOwed(api, id),
      tell: (owed) =>
        `Its data and the responses to it are erased for good, and it cannot be replayed. ${
          owed > 0
            ? `It still waits for ${count(owed, 'endpoint')}, which will not get it.`
            : 'No endpoint waits for it.'
        }`,
    },
  });

export function EventPage({ id }: { id: string }) {
  const { api } = useSession();
  const event = useResource(id, () => api.getEvent<EventDetail>(`/v1/events/${id}`));
  const { q } = usePlace().query;
  const data = event.value?.data;
  const match = useMemo(
    () => q && event.value && !event.value.erased && !event.value.withheld && eventFinder(q)(event.value),
    [q, data],
  );
  return (
    <Loaded resource={event}>
      {({ type, seq, created_at, occurred_at, tags, channels, idempotency_key, ordering_key, queued_for, erased }) => (
        <>
          <PageHead
            title={type}
            badge={erased && <Badge tone="plain">Erased</Badge>}
            about={<Copyable text={id} what="the id" />}
            parent={['/events', 'Events']}
          >
            <ActionBar actions={[!erased && erasure(id)]} />
          </PageHead>
          <Card title="Data">
            <Facts
              facts={{
                Number: number(seq),
                Occurred: dateAndTime(occurred_at),
                Published: dateAndTime(created_at),
                Found: match && <Matched match={match} />,
                Text: event.value?.text,
                Tags: tags.length > 0 && (
                  <div class="link-list">
                    {tags.map((tag) => (
                      <a key={tag} href={href('/events', { tag })}>
                        {tag}
                      </a>
                    ))}
                  </div>
                ),
                'Idempotency key': idempotency_key && <code>{idempotency_key}</code>,
                Channels: channels.join(', '),
                'Ordering key': ordering_key && <code>{ordering_key}</code>,
                'Still queued for': !erased && queued_for.length > 0 && <EndpointLinks ids={queued_for} />,
              }}
            />
            {erased ? (
              <p class="muted">Erased. Its data is gone, and it is never sent again.</p>
            ) : event.value?.withheld ? (
              <Withheld what="Seeing its data" />
            ) : (
              <CodeBlock text={data as string} what="the data" kind="json" />
            )}
          </Card>
          <Card title="Deliveries">
            <DeliveryTable
              query={{ event_id: id }}
              namesEndpoints
              erasedEvent={erased && id}
              empty={
                <Empty icon="send" title="Not sent anywhere">
                  {!erased && (
                    <p>
                      {queued_for.length > 0
                        ? 'It waits for its turn.'
                        : 'No endpoint has a delivery of it, and none waits for it.'}
                    </p>
                  )}
                </Empty>
              }
            />
          </Card>
        </>
      )}
    </Loaded>
  );
}
