import type { Api } from '../../api/api.ts';
import type { Alert, Dropped } from '../../api/types.ts';
import { useSession } from '../../shell/session.ts';
import { capitalised, eventCount } from '../../text/format.ts';
import { ActionBar } from '../../ui/actions.tsx';
import { CountedDialog } from '../../ui/counted-dialog.tsx';
import { mayLift } from '../endpoints/condition.tsx';
import { deleteAction } from '../shared/delete-action.tsx';
import { didDrop, willDrop } from '../shared/dropping.ts';
import { testAction } from '../shared/test-dialog.tsx';
import { rotateAction } from './address.tsx';
import { AlertForm, alertPath, NO_SECRET, othersAt } from './alert-form.tsx';

function PauseDialog({ path }: { path: string }) {
  const pause = (api: Api) =>
    api.write('PATCH', path, { status: 'paused' }).then(() => 'Paused. New events are not matched.');
  return (
    <CountedDialog
      title="Pause this alert?"
      action="Pause alert"
      danger
      read={(api) => api.get<Alert>(path, NO_SECRET)}
      onSubmit={pause}
    >
      {({ name, backlog }) => (
        <>
          <p>
            <strong>{name}</strong> stops matching. Events that are published while it is paused are never listed or
            sent for it, even after you resume it.
          </p>
          {backlog > 0 && <p>{capitalised(eventCount(backlog))} waiting now will stay in its webhook's queue.</p>}
        </>
      )}
    </CountedDialog>
  );
}

/** Its own webhook and the one for every alert each have a queue. */
const inBothQueues = (tell: (events: number) => string, own: number, shared: number) =>
  shared > 0
    ? `${own > 0 ? `Its own webhook: ${tell(own)} ` : ''}The webhook for every alert: ${tell(shared)}`
    : tell(own);

const removal = (path: string, leaveTo?: string) =>
  deleteAction({
    path,
    noun: 'alert',
    needs: 'deleteAlert',
    consequence: {
      read: (api) => api.get<Alert>(path, NO_SECRET),
      tell: ({ name, backlog, connection_backlog }) =>
        `${name} stops matching. ${inBothQueues(willDrop, backlog, connection_backlog)} The events stay under Events.`,
    },
    outcome: (report: Dropped & { dropped_from_connection: number }) =>
      inBothQueues(didDrop, report.dropped, report.dropped_from_connection),
    leaveTo,
  });

export function AlertActions({ alert, leaveTo }: { alert: Alert; leaveTo?: string }) {
  const { api, isOperator } = useSession();
  const { webhook_url: url, paused_reason, matching } = alert;
  const path = alertPath(alert);
  const mayResume = !matching || mayLift(paused_reason, isOperator);
  async function resume() {
    const saved = await api.write<Alert>('PATCH', path, { status: 'active' });
    if (saved.address_paused_reason) return 'It matches again. Its webhook stays paused by the operator.';
    return alert.address_paused_reason && othersAt(saved) ? `Resumed, also for ${othersAt(saved)}.` : 'Resumed.';
  }
  return (
    <ActionBar
      actions={[
        mayResume && { label: 'Resume', needs: 'changeAlert', look: 'primary', does: resume },
        url !== null && testAction('testAlert', { path, url }),
        { label: 'Edit', needs: 'changeAlert', does: <AlertForm alert={alert} /> },
      ]}
      more={[
        url !== null && rotateAction('rotateAlert', path),
        matching && { label: 'Pause', needs: 'changeAlert', does: <PauseDialog path={path} /> },
        removal(path, leaveTo),
      ]}
    />
  );
}
