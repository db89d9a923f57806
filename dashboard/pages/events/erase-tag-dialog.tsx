import type { Api } from '../../api/api.ts';
import { count } from '../../text/format.ts';
import { CountedDialog } from '../../ui/counted-dialog.tsx';

const PATH = '/v1/events/erase';

type Erased = { erased: number };

export function EraseTagDialog({ tag }: { tag: string }) {
  const erase = async (api: Api) =>
    `Erased ${count((await api.write<Erased>('POST', PATH, { tag })).erased, 'event')}, and the tag.`;
  return (
    <CountedDialog
      title="Erase every event with this tag?"
      action="Erase events"
      danger
      read={(api) => api.dryRun<Erased>(PATH, { tag })}
      applies={({ erased }) => erased > 0}
      onSubmit={erase}
    >
      {({ erased }) => (
        <p>
          This erases the data of {count(erased, 'event')} tagged <code>{tag}</code>, the responses to them, and the
          tag, for good. Any that still wait are never sent.
        </p>
      )}
    </CountedDialog>
  );
}
