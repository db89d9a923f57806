import { useState } from 'preact/hooks';
import { SELDOM_MS, useResource } from '../api/use-resource.ts';
import { readDocument } from '../reference/document.ts';
import { CONVENTIONS, RouteList, RouteSearch } from '../reference/route-list.tsx';
import { changeQuery, usePlace } from '../shell/place.ts';
import { useSession } from '../shell/session.ts';
import { Loaded } from '../ui/loaded.tsx';
import { PageHead } from '../ui/page.tsx';

/** The routes that this key may call. It is a page of the dashboard, as a sandboxed frame cannot open a tab. */
export function ReferencePage() {
  const { caller, accountId } = useSession();
  const { query } = usePlace();
  const [search, setSearch] = useState('');
  const reader = { roles: [caller.role, ...caller.scopes], accountId, hidesAlerts: !caller.show_alerts };
  return (
    <>
      <PageHead title="API reference" about={CONVENTIONS}>
        <RouteSearch onSearch={setSearch} />
      </PageHead>
      <Loaded resource={useResource('', readDocument, SELDOM_MS)}>
        {(api) => (
          <RouteList {...{ api, reader, search }} opened={query.route} onOpen={(route) => changeQuery({ route })} />
        )}
      </Loaded>
    </>
  );
}
