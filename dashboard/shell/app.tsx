import { useEffect, useRef, useState } from 'preact/hooks';
import { Api } from '../api/api.ts';
import type { Caller } from '../api/types.ts';
import { SELDOM_MS, useResource } from '../api/use-resource.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Overlays } from '../ui/overlays.tsx';
import { forgetDrafts } from './drafts.tsx';
import { Layout } from './layout.tsx';
import { isSingleUse, OpenLink } from './open-link.tsx';
import { usePlace } from './place.ts';
import { CurrentPage } from './routes.tsx';
import { type RouteName, SessionContext } from './session.ts';
import { SignIn } from './sign-in.tsx';
import { useKey } from './use-key.ts';

const REFUSED = 'That key or link is unknown, revoked or expired. Ask for a new one.';
const SIGN_IN_ENDED = 'Your sign-in has ended. Sign in again.';
const PUBLISH_ONLY = 'That key can only publish events. Use one that can read or manage.';
const CANNOT_READ = 'That key has none of the scopes read, support and manage. Use one that has.';

async function readCaller(api: Api) {
  const [caller, { routes }] = await Promise.all([
    api.get<Caller>('/v1/me'),
    api.get<{ routes: string[] }>('/v1/me/routes'),
  ]);
  const rights = { isOperator: caller.scopes.length > 0, may: (route: RouteName) => routes.includes(route) };
  return { caller, rights: rights.may('listEndpoints') ? rights : undefined };
}

function SignedIn({ apiKey, signOut }: { apiKey: string; signOut(why?: string): void }) {
  const { path, query } = usePlace();
  const isPerson = useRef(false);
  const api = new Api(apiKey, () => signOut(isPerson.current ? SIGN_IN_ENDED : REFUSED));
  const me = useResource('', () => readCaller(api), SELDOM_MS);
  const { caller, rights } = me.value ?? {};
  isPerson.current = Boolean(caller?.person);

  useEffect(() => {
    if (caller && !rights) signOut(caller.role === 'publish' ? PUBLISH_ONLY : CANNOT_READ);
  }, [caller?.role]);

  if (!caller || !rights) {
    return (
      <main class="centred">
        <Loaded resource={me}>{() => null}</Loaded>
      </main>
    );
  }
  async function leave() {
    // If the service is away, the key is forgotten all the same, and ends by itself.
    if (isPerson.current) await api.write('DELETE', '/v1/sign_in').catch(() => {});
    signOut();
  }
  const accountId = caller.account?.id ?? query.account ?? 'default';
  return (
    <SessionContext.Provider value={{ api: api.on(accountId), caller, accountId, signOut: leave, ...rights }}>
      <Overlays page={`${accountId}${path}`}>
        <Layout path={path}>
          <CurrentPage key={`${accountId}${path}`} path={path} />
        </Layout>
      </Overlays>
    </SessionContext.Provider>
  );
}

export function App() {
  const { key, signIn, redeem, signOut, dropRefused } = useKey();
  const [reason, setReason] = useState<string>();
  if (!key) return <SignIn reason={reason} onKey={signIn} />;

  function leave(why?: string) {
    setReason(why);
    if (why) return dropRefused();
    forgetDrafts();
    signOut();
  }
  if (isSingleUse(key)) return <OpenLink code={key} onKey={redeem} onRefused={leave} />;
  return <SignedIn key={key} apiKey={key} signOut={leave} />;
}
