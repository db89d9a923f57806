import { useState } from 'preact/hooks';
import type { EventType } from '../api/types.ts';
import { SELDOM_MS, useResource } from '../api/use-resource.ts';
import { FieldList } from '../reference/field-list.tsx';
import { useSession } from '../shell/session.ts';
import { CodeBlock } from '../ui/code.tsx';
import { Empty, Loaded } from '../ui/loaded.tsx';
import { Badge } from '../ui/notice.tsx';
import { Card, PageHead } from '../ui/page.tsx';

function Entry({ entry: { type, description, deprecated, example, schema } }: { entry: EventType }) {
  const fields = JSON.parse(schema);
  return (
    <Card title={type} tools={deprecated && <Badge tone="warn">Deprecated</Badge>}>
      <div class="stack">
        <p>{description}</p>
        {fields && <FieldList root={fields} schema={fields} marksRequired />}
        {example !== 'null' && <CodeBlock text={example} what="the example" kind="json" />}
        {fields && (
          <details class="more-fields">
            <summary>JSON Schema</summary>
            <CodeBlock text={schema} what="the schema" kind="json" />
          </details>
        )}
      </div>
    </Card>
  );
}

export function CataloguePage() {
  const { api } = useSession();
  const [search, setSearch] = useState('');
  const catalogue = useResource('', () => api.listAll<EventType>('/v1/event_types'), SELDOM_MS);
  const isWanted = ({ type, description, group, archived }: EventType) =>
    !archived && `${type} ${description} ${group ?? ''}`.toLowerCase().includes(search.trim().toLowerCase());
  return (
    <>
      <PageHead title="Catalogue" about="The events that you can get, and what their data holds.">
        <input
          type="search"
          aria-label="Find a type"
          placeholder="Find a type"
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      </PageHead>
      <Loaded resource={catalogue}>
        {(all) => {
          const shown = all.filter(isWanted).sort((one, other) => one.type.localeCompare(other.type));
          if (shown.length > 0) return shown.map((entry) => <Entry key={entry.type} entry={entry} />);
          return <Empty icon="tag" title={all.length > 0 ? 'No type matches' : 'No event types are listed yet'} />;
        }}
      </Loaded>
    </>
  );
}
