import type { Api } from '../../api/api.ts';
import type { Account } from '../../api/types.ts';
import { number } from '../../text/format.ts';
import { ActionButton } from '../../ui/actions.tsx';
import { Input } from '../../ui/fields.tsx';
import { FormDialog } from '../../ui/form-dialog.tsx';
import { numberOf } from '../../ui/form-values.ts';
import { Card, Facts } from '../../ui/page.tsx';
import { changesTo, saveChanges, UNCHANGED } from '../shared/changes.ts';
import { MetadataField, metadataOf, metadataText } from '../shared/metadata-field.tsx';

const LIMITS = Object.entries({
  endpoints: 'Endpoints',
  events_per_second: 'Events a second',
  attempts_per_second: 'Requests a second',
  endpoint_rate_limit: 'Default rate of each endpoint',
}) as [keyof Account['limits'], string][];

function LimitsForm({ account }: { account: Account }) {
  const limitsOf = (form: FormData) =>
    Object.fromEntries(LIMITS.map(([name]) => [name, numberOf(form, `limits.${name}`) ?? null]));

  async function save(api: Api, form: FormData, opened: FormData) {
    const limits = changesTo(limitsOf(opened), limitsOf(form));
    const fields = { metadata: metadataOf(form), limits: Object.keys(limits).length > 0 ? limits : undefined };
    const saved = await saveChanges(api, `/v1/accounts/${account.id}`, { metadata: metadataOf(opened) }, fields);
    return saved ? 'Saved the account.' : UNCHANGED;
  }
  return (
    <FormDialog title="Limits and metadata" action="Save" onSubmit={save}>
      {LIMITS.map(([name, label]) => (
        <Input
          key={name}
          name={`limits.${name}`}
          label={label}
          inputMode="numeric"
          initial={account.limits[name]}
          placeholder="No limit"
        />
      ))}
      <MetadataField initial={account.metadata} />
    </FormDialog>
  );
}

export const LimitsCard = ({ account }: { account: Account }) => (
  <Card
    title="Limits and metadata"
    tools={<ActionButton label="Edit limits" needs="changeAccount" does={<LimitsForm account={account} />} />}
  >
    <Facts
      facts={{
        ...Object.fromEntries(
          LIMITS.map(([name, label]) => [
            label,
            account.limits[name] === null ? 'No limit' : number(account.limits[name]),
          ]),
        ),
        'Also named': account.uid && <code>{account.uid}</code>,
        Metadata: metadataText(account.metadata) && <code>{metadataText(account.metadata)}</code>,
      }}
    />
  </Card>
);
