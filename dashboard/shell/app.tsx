import { useEffect, useState } from 'preact/hooks';
import { Api } from '../api/api.ts';
import type { Caller } from '../api/types.ts';
import { SELDOM_MS, useResource } from '../api/use-resource.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Overlays } from '../ui/overlays.tsx';
import { Layout } from './layout.tsx';
import { usePlace } from './place.ts';
import { CurrentPage } from './routes.tsx';
import { SessionContext } from './session.ts';
import { SignIn } from './sign-in.tsx';
import { useKey } from './use-key.ts';

const REFUSED = 'That key or link is unknown, revoked or expired. Ask for a new one.';
const PUBLISH_ONLY = 'That key can only publish events. Use one that can read or manage.';

function SignedIn({ apiKey, signOut }: { apiKey: string; signOut(why?: string): void }) {
  const { path, query } = usePlace();
  const api = new Api(apiKey, () => signOut(REFUSED));
  const me = useResource('', () => api.get<Caller>('/v1/me'), SELDOM_MS);
  const caller = me.value;
  useEffect(() => {
    if (caller?.role === 'publish') signOut(PUBLISH_ONLY);
  }, [caller?.role]);

  if (!caller || caller.role === 'publish') {
    return (
      <main class="centred">
        <Loaded resource={me}>{() => null}</Loaded>
      </main>
    );
  }
  const accountId = caller.account?.id ?? query.account ?? 'default';
  const rights = { mayManage: caller.role !== 'read', isOperator: caller.role === 'admin' };
  return (
    <SessionContext.Provider value={{ api: api.on(accountId), caller, accountId, signOut, ...rights }}>
      <Overlays page={`${accountId}${path}`}>
        <Layout path={path}>
          <CurrentPage key={`${accountId}${path}`} path={path} />
        </Layout>
      </Overlays>
    </SessionContext.Provider>
  );
}

export function App() {
  const { key, signIn, signOut, dropRefused } = useKey();
  const [reason, setReason] = useState<string>();
  if (!key) return <SignIn reason={reason} onKey={signIn} />;

  function leave(why?: string) {
    setReason(why);
    if (why) dropRefused();
    else signOut();
  }
  return <SignedIn key={key} apiKey={key} signOut={leave} />;
}
