import type { ComponentChildren } from 'preact';
import type { Event, FeedItem } from '../../api/types.ts';
import { href } from '../../shell/place.ts';
import type { Query } from '../../text/query-string.ts';
import { type Column, LiveTable } from '../../ui/table.tsx';
import { Chips, Time } from '../../ui/values.tsx';

/** Little enough that the match itself is not clipped off the end of its cell. */
const SHOWN_BEFORE_MATCH = 24;

export const idOf = (row: Event | FeedItem) => ('event_id' in row ? row.event_id : row.id);

const FIELD_LABELS = {
  data: '',
  text: 'Text: ',
  tags: 'Tag: ',
  ordering_key: 'Ordering key: ',
  idempotency_key: 'Idempotency key: ',
};

export const Matched = ({ match: { field, before, text, after } }: { match: NonNullable<Event['match']> }) => (
  <code class="muted">
    {FIELD_LABELS[field]}
    {before.slice(-SHOWN_BEFORE_MATCH)}
    <mark>{text}</mark>
    {after}
  </code>
);

function DataCell({ row }: { row: Event | FeedItem }) {
  const { match, tags = [] }: Partial<Event> = 'seq' in row ? row : {};
  const data = match ? <Matched match={match} /> : <code class="muted">{row.data_preview}</code>;
  return (
    <>
      {row.erased || row.withheld ? <span>{row.erased ? 'Erased' : 'Withheld'}</span> : data}
      {tags.length > 0 && <Chips values={tags} most={3} />}
    </>
  );
}

interface Look {
  areMatches?: boolean;
  namesAccounts?: boolean;
  /** What was searched for, which the event's page then shows too. */
  highlight?: string;
}

const accountOf = (row: Event | FeedItem) => ('account_id' in row ? { account: row.account_id } : {});

export const eventColumns = ({
  areMatches,
  namesAccounts = false,
  highlight,
}: Look): (Column<Event | FeedItem> | false)[] => [
  {
    title: 'Type',
    cell: (row) => (
      <span class="clipped">
        <a href={href(`/events/${idOf(row)}`, { ...accountOf(row), q: highlight })}>{row.type}</a>
      </span>
    ),
  },
  namesAccounts && { title: 'Account', cell: (row) => <span class="clipped">{accountOf(row).account}</span> },
  { title: 'Data', kind: 'main', cell: (row) => <DataCell row={row} /> },
  // From and Until test the time of publishing. An alert's matches have only the other, and no such filters.
  {
    title: areMatches ? 'Occurred' : 'Published',
    cell: (row) => <Time value={'created_at' in row ? row.created_at : row.occurred_at} />,
  },
];

interface Props extends Pick<Look, 'areMatches'> {
  path: string;
  query?: Query;
  empty: ComponentChildren;
}

export const EventTable = ({ areMatches, query, ...props }: Props) => (
  <LiveTable<Event | FeedItem>
    {...props}
    query={{ ...query, preview: true }}
    idOf={idOf}
    columns={eventColumns({ areMatches })}
  />
);
