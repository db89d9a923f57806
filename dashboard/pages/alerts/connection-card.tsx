import { nullIfMissing } from '../../api/problem.ts';
import type { Connection, Dropped } from '../../api/types.ts';
import { useResource } from '../../api/use-resource.ts';
import { useSession } from '../../shell/session.ts';
import { ActionBar, ActionButton } from '../../ui/actions.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { Card } from '../../ui/page.tsx';
import { mayLift } from '../endpoints/condition.tsx';
import { pauseAction, resumeFromNowAction } from '../endpoints/endpoint-actions.tsx';
import { deleteAction } from '../shared/delete-action.tsx';
import { didDrop, willDrop } from '../shared/dropping.ts';
import { testAction } from '../shared/test-dialog.tsx';
import { AddressFacts, AddressTrouble, rotateAction, SendLog } from './address.tsx';
import { CONNECTION_PATH, ConnectionForm, NO_SECRET } from './alert-form.tsx';

const REMOVAL = deleteAction({
  path: CONNECTION_PATH,
  verb: 'Remove',
  noun: 'webhook',
  needs: 'deleteConnection',
  consequence: {
    read: (api) => api.get<Connection>(CONNECTION_PATH, NO_SECRET),
    tell: ({ backlog }) =>
      `${willDrop(backlog)} Matches stay on this page, and alerts with a webhook of their own keep it.`,
  },
  outcome: ({ dropped }: Dropped) => didDrop(dropped),
});

function ConnectionActions({ connection }: { connection: Connection }) {
  const { api, isOperator } = useSession();
  const { id, webhook_url: url, paused_reason } = connection;
  const mayResume = mayLift(paused_reason, isOperator);
  return (
    <ActionBar
      actions={[
        url !== null && testAction('testConnection', { path: CONNECTION_PATH, url }),
        { label: 'Edit', needs: 'changeConnection', does: <ConnectionForm connection={connection} /> },
      ]}
      more={[
        rotateAction('rotateConnection', CONNECTION_PATH),
        !paused_reason && pauseAction(api, id),
        mayResume && resumeFromNowAction(id),
        REMOVAL,
      ]}
    />
  );
}

/** The one webhook that gets every alert's matches. */
export function ConnectionCard() {
  const { api } = useSession();
  const resource = useResource('', () => api.get<Connection>(CONNECTION_PATH, NO_SECRET).catch(nullIfMissing));
  const { value } = resource;
  const choose = value === null && (
    <ActionButton label="Choose a webhook" needs="putConnection" does={<ConnectionForm />} />
  );
  return (
    <Card title="Sent to" tools={value ? <ConnectionActions connection={value} /> : choose}>
      <Loaded resource={resource}>
        {(connection) =>
          connection ? (
            <>
              <p class="muted">Every alert's matches go to this webhook, as well as to this page.</p>
              <AddressTrouble id={connection.id} />
              <AddressFacts path={CONNECTION_PATH} address={connection} />
              <SendLog path={CONNECTION_PATH} limit={5} pageParameter="log_page" />
            </>
          ) : (
            <p class="muted">
              This page, and each alert's own webhook. One webhook can also get every alert's matches.
            </p>
          )
        }
      </Loaded>
    </Card>
  );
}
