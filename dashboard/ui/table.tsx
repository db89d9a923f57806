import type { ComponentChildren } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { useResource } from '../api/use-resource.ts';
import { changeQuery, usePlace } from '../shell/place.ts';
import { useSession } from '../shell/session.ts';
import { type Query, withQuery } from '../text/query-string.ts';
import { Empty, Loaded } from './loaded.tsx';

export interface Column<Row> {
  title: string;
  cell(row: Row): ComponentChildren;
  /** `main` takes the spare width. `tools` holds buttons, and shows no title. */
  kind?: 'main' | 'tools';
}

interface Props<Row> {
  path: string;
  query?: Query;
  columns: (Column<Row> | false)[];
  idOf(row: Row): string;
  empty: ComponentChildren;
  /** The parameter of the address that holds its page. Two tables on one screen need one each. */
  pageParameter?: string;
}

export function Table<Row>({ rows, columns, idOf }: Pick<Props<Row>, 'columns' | 'idOf'> & { rows: Row[] }) {
  const shown = columns.filter((column) => column !== false);
  return (
    <table>
      <thead>
        <tr>
          {shown.map(({ title, kind }) => (
            <th key={title} class={kind}>
              <span>{title}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={idOf(row)}>
            {shown.map(({ title, kind, cell }) => (
              <td key={title} class={kind} data-title={title}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** A filter that no index serves can leave a page empty although there are more. */
const NONE_HERE = <Empty icon="info" title="Nothing matches in this stretch. Next looks further back." />;

/** One of the API's lists, live, a page at a time. */
export function LiveTable<Row>({ path, query, columns, idOf, empty, pageParameter = 'page' }: Props<Row>) {
  const { api } = useSession();
  // The API pages forwards only, so the address keeps the cursors of the earlier pages too.
  const cursors = usePlace().query[pageParameter]?.split(' ') ?? [];
  const setCursors = (list: string[]) => changeQuery({ [pageParameter]: list.join(' ') });
  const cursor = cursors.at(-1);
  const pageQuery = { limit: 25, ...query, cursor };
  const page = useResource(withQuery(path, pageQuery), () => api.list<Row>(path, pageQuery));
  const next = page.value?.next_cursor;
  const isPastTheEnd = Boolean(cursor) && !next && page.value?.data.length === 0;
  useLayoutEffect(() => {
    if (isPastTheEnd) setCursors(cursors.slice(0, -1));
  }, [isPastTheEnd, cursor]);
  return (
    <>
      <Loaded resource={page}>
        {({ data }) =>
          data.length > 0 ? <Table {...{ columns, idOf }} rows={data} /> : next ? NONE_HERE : !cursor && empty
        }
      </Loaded>
      {(cursor || next) && (
        <footer class="actions">
          <small>Page {cursors.length + 1}</small>
          <button type="button" disabled={!cursor} onClick={() => setCursors(cursors.slice(0, -1))}>
            Previous
          </button>
          <button type="button" disabled={!next} onClick={() => next && setCursors([...cursors, next])}>
            Next
          </button>
        </footer>
      )}
    </>
  );
}
