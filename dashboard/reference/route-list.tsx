import { useEffect } from 'preact/hooks';
import { Empty } from '../ui/loaded.tsx';
import { Card } from '../ui/page.tsx';
import { type ApiDocument, groupsFor, type Reader } from './document.ts';
import { FieldList } from './field-list.tsx';
import { OperationEntry } from './operation.tsx';

export const CONVENTIONS = (
  <>
    Send your key as <code>Authorization: Bearer &lt;key&gt;</code>. Bodies are JSON and times are ISO 8601. To page
    through a list, pass its <code>next_cursor</code> as <code>cursor</code>.
  </>
);

export const RouteSearch = ({ onSearch }: { onSearch(text: string): void }) => (
  <input
    type="search"
    aria-label="Search routes"
    placeholder="Search routes"
    onInput={(event) => onSearch(event.currentTarget.value)}
  />
);

interface Props {
  api: ApiDocument;
  reader: Reader;
  search: string;
  /** The route or section to start at. */
  opened?: string;
  onOpen(operationId: string): void;
}

export function RouteList({ api, reader, search, opened, onOpen }: Props) {
  const groups = groupsFor(api, reader, search);
  useEffect(() => {
    document.getElementById(opened ?? '')?.scrollIntoView();
  }, []);
  return (
    <>
      {groups.length === 0 && <Empty icon="info" title="No route matches" />}
      {groups.map(({ name, operations }) => (
        <div key={name} id={name}>
          <Card title={name}>
            <div>
              {operations.map((operation) => (
                <OperationEntry
                  key={operation.operationId}
                  {...{ api, reader, operation, onOpen }}
                  startsOpen={operation.operationId === opened}
                />
              ))}
            </div>
          </Card>
        </div>
      ))}
      <div id="Errors">
        <Card title="Errors">
          <p class="muted">Every refusal and failure has this body.</p>
          <FieldList root={api} schema={{ $ref: '#/components/schemas/Error' }} />
        </Card>
      </div>
    </>
  );
}
