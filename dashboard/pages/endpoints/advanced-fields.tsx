import { useState } from 'preact/hooks';
import { Problem } from '../../api/problem.ts';
import type { Endpoint } from '../../api/types.ts';
import { useSession } from '../../shell/session.ts';
import { Choice, CodeInput, Field, Input, Select } from '../../ui/fields.tsx';
import { numberOf, textOf } from '../../ui/form-values.ts';
import { ScheduleField, scheduleOf } from '../shared/schedule-field.tsx';

export const WORDS = {
  ordered: { true: 'In order, one at a time', false: 'In any order, several at once' },
  on_exhausted: { pause: 'Pause the endpoint', continue: 'Go on to the next event' },
  format: { event: 'One event in an envelope', raw: "The event's data alone", batch: 'Batches of events' },
  signature: {
    timestamped: 'Timestamped HMAC',
    sha256: 'SHA-256 HMAC',
    standard: 'Standard Webhooks',
    svix: 'Svix-compatible',
    ed25519: 'Ed25519 public key',
  },
  workflow_per: { delivery: 'Every delivery', failure: 'Failed deliveries only' },
};

function HeadersField({ names }: { names: string[] }) {
  const [editing, setEditing] = useState(names.length === 0);
  const choice = (
    <Choice
      type="checkbox"
      name="replace_headers"
      label="Replace the custom headers"
      hint={`Now: ${names.join(', ')}. They must be given again if the URL moves to another host.`}
      onChange={(event) => setEditing(event.currentTarget.checked)}
    />
  );
  return (
    <>
      {names.length > 0 && (
        <Field name={editing ? 'replace_headers' : 'headers'} label="">
          {() => choice}
        </Field>
      )}
      {editing && (
        <CodeInput
          name="headers"
          label="Custom headers"
          placeholder="Authorization: Bearer …"
          hint={`One a line. Their values are stored encrypted and never shown again.${names.length > 0 ? ' Leave it empty to remove them all.' : ''}`}
        />
      )}
    </>
  );
}

/** For a new endpoint they start unset, which leaves them to the operator's defaults. */
export function AdvancedFields({ endpoint }: { endpoint?: Endpoint }) {
  const { isOperator } = useSession();
  const select = (name: keyof typeof WORDS, label: string) => (
    <Select
      {...{ name, label }}
      initial={endpoint && String(endpoint[name])}
      options={Object.entries({ ...(!endpoint && { '': 'Default' }), ...WORDS[name] })}
    />
  );
  const number = (name: 'timeout_seconds' | 'max_in_flight' | 'max_batch_events' | 'rate_limit', label: string) => (
    <Input
      {...{ name, label }}
      inputMode="decimal"
      required={endpoint && name !== 'rate_limit'}
      initial={endpoint?.[name]}
      placeholder={!endpoint ? 'Default' : name === 'rate_limit' ? 'No limit' : undefined}
    />
  );
  return (
    <>
      <ScheduleField initial={endpoint?.retry_schedule} />
      <div class="pair">
        {select('on_exhausted', 'When retries run out')}
        {select('ordered', 'Order')}
        {number('timeout_seconds', 'Timeout in seconds')}
        {number('rate_limit', 'Most requests a second')}
        {number('max_in_flight', 'Most at once, in any order')}
        {(!endpoint || endpoint.format === 'batch') && number('max_batch_events', 'Most events in a batch')}
        {!endpoint && select('format', 'Body (cannot be changed later)')}
        {!endpoint && select('signature', 'Signature (cannot be changed later)')}
        {isOperator && select('workflow_per', 'A Temporal workflow for')}
      </div>
      <HeadersField names={Object.keys(endpoint?.headers ?? {})} />
      {!endpoint && (
        <Input
          name="secret"
          label="Signing secret"
          placeholder="Generated"
          hint="Only to keep one that you already use."
        />
      )}
    </>
  );
}

function headersOf(form: FormData) {
  const lines = textOf(form, 'headers').match(/.*\S.*/g) ?? [];
  if (lines.length === 0 && !form.has('replace_headers')) return undefined;
  const headers = new Map<string, [name: string, value: string]>();
  for (const line of lines) {
    const [, name, value = ''] = /^([^:]+?)\s*:\s*(.*)$/.exec(line.trim()) ?? [];
    if (!name) throw new Problem('Write each header as Name: value.', { field: 'headers' });
    if (headers.has(name.toLowerCase())) {
      throw new Problem(`${name} is given twice. Put its values on one line.`, { field: 'headers' });
    }
    headers.set(name.toLowerCase(), [name, value]);
  }
  return Object.fromEntries(headers.values());
}

export function advancedOf(form: FormData, endpoint?: Endpoint) {
  const text = (name: string) => textOf(form, name) || undefined;
  const number = (name: string) => numberOf(form, name);
  return {
    ...Object.fromEntries(
      ['on_exhausted', 'format', 'signature', 'workflow_per', 'secret'].map((name) => [name, text(name)]),
    ),
    ...Object.fromEntries(['timeout_seconds', 'max_in_flight', 'max_batch_events'].map((name) => [name, number(name)])),
    rate_limit: number('rate_limit') ?? (endpoint && null),
    ordered: text('ordered') && text('ordered') === 'true',
    retry_schedule: scheduleOf(form),
    headers: headersOf(form),
  };
}
