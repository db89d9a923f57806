import type { ComponentChildren } from 'preact';
import type { Event, FeedItem } from '../../api/types.ts';
import { href } from '../../shell/place.ts';
import type { Query } from '../../text/query-string.ts';
import { LiveTable } from '../../ui/table.tsx';
import { Time } from '../../ui/values.tsx';

const PREVIEW_LENGTH = 200;

const idOf = (row: Event | FeedItem) => ('event_id' in row ? row.event_id : row.id);

interface Props {
  path: string;
  query?: Query;
  empty: ComponentChildren;
  areMatches?: boolean;
}

export const EventTable = ({ areMatches, ...props }: Props) => (
  <LiveTable<Event | FeedItem>
    {...props}
    idOf={idOf}
    columns={[
      {
        title: 'Type',
        cell: (row) => (
          <span class="clipped">
            <a href={href(`/events/${idOf(row)}`)}>{row.type}</a>
          </span>
        ),
      },
      {
        title: 'Data',
        kind: 'main',
        cell: ({ data, erased }) =>
          erased ? <span>Erased</span> : <code class="muted">{data.slice(0, PREVIEW_LENGTH)}</code>,
      },
      // From and Until test the time of publishing. An alert's matches have only the other, and no such filters.
      {
        title: areMatches ? 'Occurred' : 'Published',
        cell: (row) => <Time value={'created_at' in row ? row.created_at : row.occurred_at} />,
      },
    ]}
  />
);
