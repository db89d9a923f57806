import { useEffect, useState } from 'preact/hooks';
import type { Api } from '../../api/api.ts';
import { nullIfMissing, type Problem } from '../../api/problem.ts';
import type { Event, Page } from '../../api/types.ts';
import { SELDOM_MS, useResource } from '../../api/use-resource.ts';
import { href, usePlace } from '../../shell/place.ts';
import { useSession } from '../../shell/session.ts';
import { count, dateAndTime } from '../../text/format.ts';
import { Empty, Loaded } from '../../ui/loaded.tsx';
import { Notice } from '../../ui/notice.tsx';
import { Card, PageHead } from '../../ui/page.tsx';
import { Table } from '../../ui/table.tsx';
import { eventColumns, idOf } from './event-table.tsx';

const PAGE = 25;
const MOST_TAG_CHARACTERS = 128;
const PAGES_BY_PREFIX: Record<string, string> = { we: '/endpoints', dlv: '/deliveries' };

/** The page of the endpoint, delivery or account that has this id, if there is one. */
async function placeOf(api: Api, id: string, isOperator: boolean): Promise<{ label: string; link: string } | null> {
  const section = PAGES_BY_PREFIX[/^([a-z]+)_[0-9a-f]+$/.exec(id)?.[1] ?? ''];
  if (section) {
    const account = isOperator && (await api.get<{ account_id: string | null }>('/v1/owner', { id })).account_id;
    return account === null ? null : { label: `Open ${id}`, link: href(`${section}/${id}`, { account }) };
  }
  if (!/^\w[\w.:-]*$/.test(id)) return null;
  const find = (path: string) => api.get<{ id: string }>(`${path}/${id}`).catch(nullIfMissing);
  if (isOperator && (await find('/v1/accounts')))
    return { label: `Open the account ${id}`, link: href(`/accounts/${id}`) };
  const endpoint = await find('/v1/webhook_endpoints');
  return endpoint && { label: `Open the endpoint ${id}`, link: href(`/endpoints/${endpoint.id}`) };
}

async function findExact(api: Api, text: string, all_accounts: boolean) {
  const names = ['event_id', 'idempotency_key', ...([...text].length <= MOST_TAG_CHARACTERS ? ['tag'] : [])];
  const pages = await Promise.all(
    names.map((name) => api.list<Event>('/v1/events', { [name]: text, all_accounts, preview: true, limit: PAGE })),
  );
  const events = [...new Map(pages.flatMap(({ data }) => data).map((event) => [event.id, event])).values()];
  return { events, hasMore: pages.some(({ next_cursor }) => next_cursor) };
}

interface Progress {
  events: Event[];
  searched: number;
  backTo?: string | null;
  /** Null once the oldest event has been searched. */
  cursor?: string | null;
  problem?: Problem;
}

/** The API searches a stretch at a time. This goes on by itself until it has a page of matches, or is stopped. */
function TextSearch({ text }: { text: string }) {
  const { api, accountId, isOperator } = useSession();
  const [progress, setProgress] = useState<Progress>({ events: [], searched: 0 });
  const [wanted, setWanted] = useState(PAGE);
  const { events, searched, backTo, cursor, problem } = progress;
  const isRunning = cursor !== null && !problem && events.length < wanted;

  useEffect(() => {
    if (!isRunning) return undefined;
    let isCurrent = true;
    api.list<Event>('/v1/events', { q: text, preview: true, limit: PAGE, cursor }).then(
      ({ data, next_cursor, searched: step }: Page<Event>) =>
        isCurrent &&
        setProgress({
          events: [...events, ...data],
          searched: searched + (step?.events ?? 0),
          backTo: step?.back_to ?? backTo,
          cursor: next_cursor,
        }),
      (failure: Problem) => isCurrent && setProgress({ ...progress, problem: failure }),
    );
    return () => {
      isCurrent = false;
    };
  }, [isRunning, cursor]);

  function goOn() {
    setProgress({ ...progress, problem: undefined });
    setWanted(events.length + PAGE);
  }
  const soFar = `${count(searched, 'event')}${backTo ? `, back to ${dateAndTime(backTo)}` : ''}`;
  return (
    <Card title={isOperator ? `In the data of ${accountId}` : 'In the data'}>
      {problem && <Notice tone="bad" title={problem.message} urgent />}
      {events.length > 0 && <Table rows={events} columns={eventColumns({ highlight: text })} idOf={idOf} />}
      {cursor === null && events.length === 0 && <Empty icon="info" title="No event's data holds this text" />}
      <footer class="actions">
        <small role="status">
          {cursor === null ? `Searched all ${soFar}.` : `${isRunning ? 'Searching:' : 'Stopped after'} ${soFar}.`}
        </small>
        {cursor !== null && (
          <button type="button" onClick={isRunning ? () => setWanted(0) : goOn}>
            {isRunning ? 'Stop' : 'Search older events'}
          </button>
        )}
      </footer>
    </Card>
  );
}

function Results({ text }: { text: string }) {
  const { api, isOperator } = useSession();
  const place = useResource(text, () => placeOf(api, text, isOperator), SELDOM_MS).value;
  const exact = useResource(text, () => findExact(api, text, isOperator), SELDOM_MS);
  return (
    <>
      {place && <Notice tone="plain" title={<a href={place.link}>{place.label}</a>} />}
      <Card title={`With this tag, key or id${isOperator ? ', in any account' : ''}`}>
        <Loaded resource={exact}>
          {({ events, hasMore }) => (
            <>
              {events.length === 0 && <Empty icon="info" title="No event has this tag, key or id" />}
              {events.length > 0 && (
                <Table rows={events} columns={eventColumns({ namesAccounts: isOperator })} idOf={idOf} />
              )}
              {hasMore && (
                <footer class="actions">
                  <small>These are the newest.</small>
                  <a href={href('/events', { tag: text })}>All with this tag in the account</a>
                </footer>
              )}
            </>
          )}
        </Loaded>
      </Card>
      <TextSearch text={text} />
    </>
  );
}

export function SearchPage() {
  const text = usePlace().query.q?.trim() ?? '';
  return (
    <>
      <PageHead
        title="Search"
        about={text ? <code>{text}</code> : 'Type an order number, a tag, a key or any id in the box.'}
      />
      {text && <Results key={text} text={text} />}
    </>
  );
}
