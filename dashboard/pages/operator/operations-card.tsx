import type { ListedOperation, OperationFailure } from '../../api/types.ts';
import { useResource } from '../../api/use-resource.ts';
import { changeQuery, href, usePlace } from '../../shell/place.ts';
import { useSession } from '../../shell/session.ts';
import { capitalised, count, number } from '../../text/format.ts';
import { ActionButton } from '../../ui/actions.tsx';
import { Card } from '../../ui/page.tsx';
import { LiveTable, Table } from '../../ui/table.tsx';
import { Time } from '../../ui/values.tsx';
import { ACTION_LABELS } from './operation-dialog.tsx';

const PATH = '/v1/operations';
const MOST_SHOWN = 5;

function Progress({ operation: { id, status, endpoints, done, failed_count } }: { operation: ListedOperation }) {
  return (
    <div>
      <progress aria-label="Progress" max={endpoints || 1} value={done + failed_count} />
      <small>
        {capitalised(status)}: {number(done)} of {count(endpoints, 'endpoint')} done
        {failed_count > 0 && (
          <>
            , <a href={href('/health', { failures_of: id })}>{number(failed_count)} failed</a>
          </>
        )}
      </small>
    </div>
  );
}

function Failures({ id }: { id: string }) {
  const hide = (
    <button type="button" onClick={() => changeQuery({ failures_of: null, failures: null })}>
      Hide
    </button>
  );
  return (
    <Card title="Where it failed" tools={hide}>
      <LiveTable<OperationFailure>
        path={`${PATH}/${encodeURIComponent(id)}/failures`}
        pageParameter="failures"
        idOf={({ endpoint_id }) => endpoint_id}
        empty={null}
        columns={[
          {
            title: 'Endpoint',
            cell: ({ endpoint_id, account_id }) => (
              <a href={href(`/endpoints/${endpoint_id}`, { account: account_id })}>{endpoint_id}</a>
            ),
          },
          { title: 'Account', cell: ({ account_id }) => <span class="clipped">{account_id}</span> },
          { title: 'Reason', kind: 'main', cell: ({ reason }) => <div class="wrapped">{reason}</div> },
        ]}
      />
    </Card>
  );
}

/** Those that run, and the latest few. */
export function OperationsCard() {
  const { api } = useSession();
  const { failures_of } = usePlace().query;
  const { data = [] } = useResource('', () => api.list<ListedOperation>(PATH)).value ?? {};
  const rows = data.filter(({ status }, index) => status === 'running' || index < MOST_SHOWN);
  const cancel = (id: string) => async () => {
    const { status } = await api.write<ListedOperation>('POST', `${PATH}/${id}/cancel`);
    return status === 'cancelled' ? 'Cancelled. What it did stays.' : 'It had finished already.';
  };
  if (rows.length === 0) return null;
  return (
    <>
      <Card title="Operations">
        <Table
          rows={rows}
          idOf={({ id }) => id}
          columns={[
            {
              title: 'Operation',
              kind: 'main',
              cell: ({ action, select }) => (
                <>
                  <span>{ACTION_LABELS[action]}</span>
                  <small>
                    {Object.entries(select)
                      .map((entry) => entry.join(': '))
                      .join(' · ')}
                  </small>
                </>
              ),
            },
            {
              title: 'Started',
              cell: ({ created_at, started_by }) => (
                <div>
                  <Time value={created_at} />
                  <small class="clipped">{started_by}</small>
                </div>
              ),
            },
            { title: 'Progress', cell: (operation) => <Progress operation={operation} /> },
            {
              title: 'Actions',
              kind: 'tools',
              cell: ({ id, status }) =>
                status === 'running' && <ActionButton label="Cancel" needs="cancelOperation" does={cancel(id)} />,
            },
          ]}
        />
      </Card>
      {failures_of && <Failures id={failures_of} />}
    </>
  );
}
