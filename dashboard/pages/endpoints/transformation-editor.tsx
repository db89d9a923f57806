import { useEffect, useState } from 'preact/hooks';
import type { Api } from '../../api/api.ts';
import { useCatalogue } from '../../api/catalogue.ts';
import type { Endpoint, Event, TransformationTrial } from '../../api/types.ts';
import { SELDOM_MS, useResource } from '../../api/use-resource.ts';
import { useSession } from '../../shell/session.ts';
import { fromNow } from '../../text/format.ts';
import { CodeBlock } from '../../ui/code.tsx';
import { CodeInput, Select } from '../../ui/fields.tsx';
import { FormDialog } from '../../ui/form-dialog.tsx';
import { textOf } from '../../ui/form-values.ts';
import { Loaded } from '../../ui/loaded.tsx';
import { Notice } from '../../ui/notice.tsx';
import { RequestHead } from '../deliveries/sent-request.tsx';
import { saveChanges, UNCHANGED } from '../shared/changes.ts';
import { pathOf } from './condition.tsx';

const STARTER =
  'function handler(webhook) {\n  // Change webhook.payload, .headers or .url,\n  // or set webhook.cancel.\n  return webhook;\n}\n';
const TYPING_PAUSE_MS = 400;
const RECENT_EVENTS = 10;

function Result({ trial: { error, cancelled, request } }: { trial: TransformationTrial }) {
  if (error) return <Notice tone="bad" title={error} />;
  if (cancelled || !request) return <Notice tone="plain" title="Cancelled. The delivery would be logged as skipped." />;
  return (
    <>
      <RequestHead url={request.url} headers={request.headers} />
      <CodeBlock text={request.body} what="the body" kind="json" />
    </>
  );
}

export function TransformationEditor({ endpoint }: { endpoint: Endpoint }) {
  const reader = useSession().api.on(endpoint.account_id);
  const path = pathOf(endpoint);
  const initial = endpoint.transformation ?? STARTER;
  const [typed, setTyped] = useState(initial);
  const [script, setScript] = useState(initial);
  const [sample, setSample] = useState('');
  useEffect(() => {
    const timer = setTimeout(() => setScript(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  const recent =
    useResource('', () => reader.list<Event>('/v1/events', { limit: RECENT_EVENTS, preview: true }), SELDOM_MS).value
      ?.data ?? [];
  const samples: [string, string][] = [
    ['', 'A test event'],
    ...recent
      .filter(({ erased }) => !erased)
      .map(({ id, type, created_at }): [string, string] => [`event_id ${id}`, `${type}, ${fromNow(created_at)}`]),
    ...useCatalogue().map(({ type }): [string, string] => [`type ${type}`, `The example of ${type}`]),
  ];
  const body = { transformation: script, ...(sample && Object.fromEntries([sample.split(' ')])) };
  const trial = useResource(
    JSON.stringify(body),
    () => reader.ask<TransformationTrial>(`${path}/try_transformation`, body),
    SELDOM_MS,
  );

  async function save(api: Api, form: FormData) {
    const transformation = textOf(form, 'transformation') ? String(form.get('transformation')) : null;
    if (!(await saveChanges(api, path, endpoint, { transformation }))) return UNCHANGED;
    return transformation ? 'Saved the transformation.' : 'Removed the transformation.';
  }

  return (
    <FormDialog
      title="Transformation"
      action="Save"
      accountId={endpoint.account_id}
      onInput={(form) => setTyped(String(form.get('transformation')))}
      onSubmit={save}
    >
      <div class="pair editor">
        <CodeInput
          name="transformation"
          label="Script"
          initial={initial}
          placeholder="None"
          rows={16}
          hint="It runs before each request is signed. Empty it to remove it."
        />
        <div class="stack">
          <Select name="sample" label="Try it on" options={samples} onChange={setSample} />
          <Loaded resource={trial} waiting="Running…">
            {(result) => <Result trial={result} />}
          </Loaded>
        </div>
      </div>
    </FormDialog>
  );
}
