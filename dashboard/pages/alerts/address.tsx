import type { Api } from '../../api/api.ts';
import type { Alert, Connection, Endpoint, Send } from '../../api/types.ts';
import { useResource } from '../../api/use-resource.ts';
import { href } from '../../shell/place.ts';
import { useSession } from '../../shell/session.ts';
import type { Action } from '../../ui/actions.tsx';
import { Copyable } from '../../ui/code.tsx';
import { CountedDialog } from '../../ui/counted-dialog.tsx';
import { Facts } from '../../ui/page.tsx';
import { LiveTable } from '../../ui/table.tsx';
import { LOG_COLUMNS, NoDeliveries } from '../deliveries/delivery-table.tsx';
import { pathOf } from '../endpoints/condition.tsx';
import { Trouble } from '../endpoints/trouble.tsx';
import { describeSchedule } from '../shared/schedule-field.tsx';
import { addressSecretDialog, othersAt } from './alert-form.tsx';

// What an alert and the connection have in common. `path` is the API's path of either.

export function rotateAction(path: string): Action {
  const rotate = async (api: Api) => addressSecretDialog('Secret rotated', await api.write('POST', `${path}/rotate`));
  const read = (api: Api) => api.get<Alert | Connection>(path);
  return {
    label: 'Rotate secret',
    does: (
      <CountedDialog title="Rotate the signing secret" action="Rotate secret" read={read} onSubmit={rotate}>
        {(address) => (
          <p>
            The old secret for <code>{address.webhook_url}</code> stops at once.{' '}
            {othersAt(address) && `The new one is also for ${othersAt(address)}, on the same URL.`}
          </p>
        )}
      </CountedDialog>
    ),
  };
}

export const AddressFacts = ({
  address,
  address: { endpoint_id, webhook_url, webhook_secret, retry_schedule },
}: {
  address: Alert | Connection;
}) => (
  <Facts
    facts={{
      Webhook: <a href={href(`/endpoints/${endpoint_id}`)}>{webhook_url}</a>,
      'Shared with': othersAt(address) && `${othersAt(address)}: the same URL, so one queue, secret and pause`,
      'Signing secret': webhook_secret && <Copyable text={webhook_secret} what="the signing secret" masked />,
      Retries: retry_schedule && describeSchedule(retry_schedule),
    }}
  />
);

export function AddressTrouble({ id }: { id: string }) {
  const { api } = useSession();
  const { value } = useResource(id, () => api.get<Endpoint>(pathOf({ id })));
  return value ? <Trouble endpoint={value} /> : null;
}

export const SendLog = ({ path, limit, pageParameter }: { path: string; limit: number; pageParameter?: string }) => (
  <LiveTable<Send>
    path={`${path}/deliveries`}
    query={{ limit }}
    pageParameter={pageParameter}
    idOf={({ id }) => id}
    columns={LOG_COLUMNS}
    empty={<NoDeliveries />}
  />
);
