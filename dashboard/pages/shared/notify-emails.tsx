import type { Api } from '../../api/api.ts';
import type { Account } from '../../api/types.ts';
import { useResource } from '../../api/use-resource.ts';
import { useSession } from '../../shell/session.ts';
import { ActionButton } from '../../ui/actions.tsx';
import { Input } from '../../ui/fields.tsx';
import { FormDialog } from '../../ui/form-dialog.tsx';
import { textOf } from '../../ui/form-values.ts';
import { Loaded } from '../../ui/loaded.tsx';
import { Card, Facts } from '../../ui/page.tsx';
import { Chips } from '../../ui/values.tsx';
import { saveChanges, UNCHANGED } from './changes.ts';

const WHEN = 'when an endpoint has failed for an hour, is paused by failure, recovers or is about to be abandoned';

function NotifyForm({ account }: { account: Account }) {
  const fieldsOf = (form: FormData) => ({ notify_emails: textOf(form, 'notify_emails').match(/[^\s,;]+/g) ?? [] });
  async function save(api: Api, form: FormData, opened: FormData) {
    return (await saveChanges(api, '/v1/account', fieldsOf(opened), fieldsOf(form)))
      ? 'Saved the addresses.'
      : UNCHANGED;
  }
  return (
    <FormDialog title="Mail about outages" action="Save" accountId={account.id} onSubmit={save}>
      <Input
        name="notify_emails"
        label="Addresses"
        initial={account.notify_emails.join(', ')}
        placeholder="ops@example.com"
        hint={`Up to five, with commas between. They get a mail ${WHEN}.`}
      />
    </FormDialog>
  );
}

/** Customers are not offered what this installation cannot do. */
export function NotifyEmailsCard({ accountId }: { accountId: string }) {
  const { api, caller, isOperator } = useSession();
  const account = useResource(accountId, () => api.on(accountId).get<Account>('/v1/account'));
  if (!caller.sends_mail && !isOperator) return null;
  const edit = account.value && (
    <ActionButton label="Edit addresses" needs="changeOwnAccount" does={<NotifyForm account={account.value} />} />
  );
  return (
    <Card title="Mail about outages" tools={edit}>
      <Loaded resource={account}>
        {({ notify_emails }) => (
          <Facts
            facts={{
              'Goes to': notify_emails.length > 0 ? <Chips values={notify_emails} /> : 'Nobody yet',
              Sent: caller.sends_mail ? WHEN : 'Never, until POSTRIDER_SMTP_URL and POSTRIDER_MAIL_FROM are set',
            }}
          />
        )}
      </Loaded>
    </Card>
  );
}
