import { useState } from 'preact/hooks';
import { CodeBlock } from '../ui/code.tsx';
import { type ApiDocument, type Operation, type Reader, resolve, type Schema, schemaOf } from './document.ts';
import { FieldList } from './field-list.tsx';

interface Props {
  api: ApiDocument;
  reader: Reader;
  operation: Operation;
}

const ACCOUNT_HEADER = 'Postrider-Account';

const PLACES = { path: 'Path', query: 'Query', header: 'Headers' };

/** The least that the schema asks for, with each text's name standing in for it. */
function outline(api: ApiDocument, given: Schema, name: string): unknown {
  const { enum: values, items, properties, required = [], type } = resolve(api, given);
  if (values) return values[0];
  if (items) return [outline(api, items, name)];
  if (!properties) return type ? `<${name}>` : {};
  return Object.fromEntries(required.map((each) => [each, outline(api, properties[each] ?? {}, each)]));
}

function curlOf({ api, reader, operation: { method, path, security, parameters, requestBody } }: Props): string {
  const namesAccount = reader.roles.includes('admin') && parameters?.some(({ name }) => name === ACCOUNT_HEADER);
  const body = schemaOf(requestBody?.content);
  return [
    `curl ${method === 'GET' ? '' : `-X ${method} `}'${new URL('.', location.href)}${path.slice(1).replace(/\{(\w+)\}/g, '<$1>')}'`,
    security.length > 0 && '-H "Authorization: Bearer $KEY"',
    namesAccount && `-H '${ACCOUNT_HEADER}: ${reader.accountId ?? '<account>'}'`,
    body && `-d '${JSON.stringify(outline(api, body, ''))}'`,
  ]
    .filter(Boolean)
    .join(' \\\n  ');
}

function Details({ api, reader, operation }: Props) {
  const body = schemaOf(operation.requestBody?.content);
  const successes = Object.entries(operation.responses).filter(([status]) => status !== 'default');
  const reply = schemaOf(successes[0]?.[1].content);
  return (
    <div class="pair">
      <div class="stack">
        <p class="muted">{operation.description}</p>
        <CodeBlock text={curlOf({ api, reader, operation })} what="the command" kind="program" />
        {Object.entries(PLACES).map(([place, title]) => {
          const here = operation.parameters?.filter((parameter) => parameter.in === place) ?? [];
          const properties = Object.fromEntries(here.map(({ name, schema }) => [name, schema]));
          const required = here.filter((parameter) => parameter.required).map(({ name }) => name);
          return (
            here.length > 0 && (
              <div key={place}>
                <h3>{title}</h3>
                <FieldList api={api} schema={{ properties, required }} marksRequired />
              </div>
            )
          );
        })}
        {body && (
          <div>
            <h3>Body</h3>
            <FieldList api={api} schema={body} marksRequired />
          </div>
        )}
      </div>
      <div>
        <h3>Answers {successes.map(([status, { description }]) => `${status} ${description}`).join(' or ')}</h3>
        {reply && <FieldList api={api} schema={reply} />}
      </div>
    </div>
  );
}

export function OperationEntry({
  api,
  reader,
  operation,
  startsOpen,
  onOpen,
}: Props & { startsOpen: boolean; onOpen(operationId: string): void }) {
  const { operationId, method, path, summary } = operation;
  const [open, setOpen] = useState(startsOpen);
  function follow(isOpen: boolean) {
    setOpen(isOpen);
    if (isOpen) onOpen(operationId);
  }
  return (
    <details id={operationId} class="operation" open={open} onToggle={(event) => follow(event.currentTarget.open)}>
      <summary>
        <span class={`method ${method.toLowerCase()}`}>{method}</span>
        <code>{path}</code>
        <span class="muted">{summary}</span>
      </summary>
      {open && <Details {...{ api, reader, operation }} />}
    </details>
  );
}
