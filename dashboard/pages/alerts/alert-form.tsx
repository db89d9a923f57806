import { useState } from 'preact/hooks';
import type { Api } from '../../api/api.ts';
import { nullIfMissing, Problem } from '../../api/problem.ts';
import type { Alert, Connection, Dropped } from '../../api/types.ts';
import { useResource } from '../../api/use-resource.ts';
import { useSession } from '../../shell/session.ts';
import { Choice, Input, ShownIf } from '../../ui/fields.tsx';
import { FormDialog } from '../../ui/form-dialog.tsx';
import { textOf } from '../../ui/form-values.ts';
import { Loaded } from '../../ui/loaded.tsx';
import { Notice } from '../../ui/notice.tsx';
import { saveChanges, UNCHANGED } from '../shared/changes.ts';
import { didDrop, willDrop } from '../shared/dropping.ts';
import { ScheduleField, scheduleOf } from '../shared/schedule-field.tsx';
import { SecretDialog } from '../shared/secrets.tsx';
import { EventsField, FilterField, subscriptionOf } from '../shared/subscription-fields.tsx';

type Address = Alert | Connection;

export const CONNECTION_PATH = '/api/v1/connection';

/** For every read but the one that reveals the secret, since the audit log records each reading of it. */
export const NO_SECRET = { secret: 'false' };

export const alertPath = ({ id }: { id: string }) => `/api/v1/alerts/${id}`;

/** The names of the other alerts that are sent to its URL. Empty if there are none. */
export function othersAt(address?: Address | null): string {
  if (!address || !('shared_with' in address)) return '';
  const names = address.shared_with.map(({ name }) => `“${name}”`);
  const unnamed = address.shared_with_count - names.length;
  return new Intl.ListFormat('en').format(unnamed > 0 ? [...names, `${unnamed} more`] : names);
}

export const addressSecretDialog = (title: string, { webhook_secret }: Address) => (
  <SecretDialog title={title} signature="sha256" lasting={{ what: 'the signing secret', text: webhook_secret ?? '' }} />
);

const AddressFields = ({ address, others }: { address?: Address; others?: string }) => (
  <>
    <Input
      name="webhook_url"
      label="Webhook URL"
      type="url"
      required
      initial={address?.webhook_url}
      placeholder="https://example.com/alerts"
    />
    <details class="more-fields">
      <summary>Retries and secret</summary>
      <div class="stack">
        {others && (
          <Notice tone="warn" title={`This URL is shared with ${others}.`}>
            <p>A new schedule or secret for it applies to every alert that is sent there.</p>
          </Notice>
        )}
        <ScheduleField initial={address?.retry_schedule} />
        <Input
          name="webhook_secret"
          label="Signing secret"
          placeholder={address?.webhook_url ? 'Unchanged' : 'Generated'}
          hint="Only to use one of your own."
        />
      </div>
    </details>
  </>
);

const addressOf = (form: FormData) => ({
  webhook_url: textOf(form, 'webhook_url') || undefined,
  webhook_secret: textOf(form, 'webhook_secret') || undefined,
  retry_schedule: scheduleOf(form),
});

/** A secret that the user has not seen yet is shown, with the code that checks it. */
const afterSaving = (noun: string, saved: Address, isNew = true) =>
  saved.webhook_secret && isNew ? addressSecretDialog(`Saved the ${noun}`, saved) : `Saved the ${noun}.`;

export function AlertForm({ alert }: { alert?: Alert }) {
  const session = useSession();
  const [channel, setChannel] = useState(alert?.channel ?? 'page');
  // The form keeps the alert as it was opened. What a change would affect is read as it is now.
  const present = useResource('', async () => (alert ? session.api.get<Alert>(alertPath(alert), NO_SECRET) : null));
  const losesWebhook = alert?.channel === 'webhook' && channel === 'page';

  const fieldsOf = (form: FormData) => ({
    name: textOf(form, 'name'),
    channel: textOf(form, 'channel'),
    ...subscriptionOf(form, alert),
    ...addressOf(form),
  });

  async function save(api: Api, form: FormData, opened: FormData) {
    const fields = fieldsOf(form);
    if (!alert) return afterSaving('alert', await api.write<Alert>('POST', '/api/v1/alerts', fields));
    const saved = await saveChanges<Alert & Dropped>(api, alertPath(alert), fieldsOf(opened), fields);
    if (!saved) return UNCHANGED;
    return losesWebhook
      ? `Saved the alert. ${didDrop(saved.dropped)}`
      : afterSaving('alert', saved, Boolean(fields.webhook_secret) || saved.endpoint_id !== alert.endpoint_id);
  }

  const choice = (value: Alert['channel'], label: string) => (
    <Choice name="channel" {...{ value, label }} checked={channel === value} onChange={() => setChannel(value)} />
  );
  return (
    <FormDialog
      title={alert ? 'Edit alert' : 'New alert'}
      action={alert ? 'Save' : 'Create alert'}
      danger={losesWebhook}
      disabled={losesWebhook && !present.value}
      onSubmit={save}
    >
      <Input name="name" label="Name" required initial={alert?.name} placeholder="Large orders" />
      <EventsField initial={alert?.events} />
      <FilterField initial={alert?.filter} />
      <fieldset>
        <legend>Sent to</legend>
        <div class="inline-choices">
          {choice('page', 'This page only')}
          {choice('webhook', 'A webhook as well')}
        </div>
      </fieldset>
      <ShownIf when={channel === 'webhook'}>
        <AddressFields address={alert} others={othersAt(present.value)} />
      </ShownIf>
      {losesWebhook && (
        <Loaded resource={present} waiting="Counting…">
          {(now) =>
            now && (
              <Notice tone="warn" title={`Saving removes its webhook. ${willDrop(now.backlog)}`} urgent>
                <p>
                  {othersAt(now)
                    ? `The signing secret stays with ${othersAt(now)}.`
                    : 'Its signing secret is deleted, so a webhook that you add later gets a new one.'}
                </p>
              </Notice>
            )
          }
        </Loaded>
      )}
    </FormDialog>
  );
}

export function ConnectionForm({ connection }: { connection?: Connection }) {
  async function save(api: Api, form: FormData, opened: FormData) {
    const fields = addressOf(form);
    if (connection) {
      const saved = await saveChanges<Connection>(api, CONNECTION_PATH, addressOf(opened), fields);
      return saved ? afterSaving('webhook', saved, Boolean(fields.webhook_secret)) : UNCHANGED;
    }
    const existing = await api.get<Connection>(CONNECTION_PATH, NO_SECRET).catch(nullIfMissing);
    if (existing && existing.webhook_url !== fields.webhook_url) {
      throw new Problem(`Meanwhile ${existing.webhook_url} was chosen. Close this, and edit that.`, {
        field: 'webhook_url',
      });
    }
    return afterSaving('webhook', await api.write('PUT', CONNECTION_PATH, fields));
  }
  return (
    <FormDialog title="Send every alert to a webhook" action="Save" onSubmit={save}>
      <p>The matches of all your alerts go to this URL, as well as to this page and to each alert's own webhook.</p>
      <AddressFields address={connection} />
    </FormDialog>
  );
}
