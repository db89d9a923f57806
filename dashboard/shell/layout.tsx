import type { ComponentChildren } from 'preact';
import type { Account } from '../api/types.ts';
import { SELDOM_MS, useResource } from '../api/use-resource.ts';
import { textOf } from '../ui/form-values.ts';
import { Icon, type IconName } from '../ui/icon.tsx';
import { Time } from '../ui/values.tsx';
import { Wordmark } from './brand.tsx';
import { changeQuery, go, href } from './place.ts';
import { useSession } from './session.ts';
import { ThemeButton } from './theme.tsx';

type Section = [path: string, label: string, icon: IconName];

const SECTIONS: Section[] = [
  ['/', 'Overview', 'chart'],
  ['/endpoints', 'Endpoints', 'endpoint'],
  ['/deliveries', 'Deliveries', 'send'],
  ['/events', 'Events', 'event'],
  ['/alerts', 'Alerts', 'bell'],
  ['/audit-log', 'Audit log', 'history'],
];
const OPERATOR_SECTIONS: Section[] = [
  ['/health', 'Health', 'pulse'],
  ['/accounts', 'Accounts', 'people'],
  ['/event-types', 'Event types', 'tag'],
  ['/whole-audit-log', 'All changes', 'history'],
];
const ACCESS = {
  admin: 'Operator',
  operator: 'Operator key',
  manage: 'Can manage',
  read: 'Read only',
  publish: 'Publish only',
};

function AccountSwitcher({ path }: { path: string }) {
  const { api, accountId } = useSession();
  const { value } = useResource('', () => api.list<Account>('/v1/accounts', { limit: 200 }), SELDOM_MS);
  const names = new Map([[accountId, ''], ...(value?.data ?? []).map(({ id, name }) => [id, name] as const)]);
  const section = SECTIONS.findLast(([start]) => path.startsWith(start))?.[0] ?? '/';
  const switchAccount = (account: string) => (path === '/search' ? changeQuery({ account }) : go(section, { account }));
  return (
    <select aria-label="Account" value={accountId} onChange={(e) => switchAccount(e.currentTarget.value)}>
      {[...names].map(([id, name]) => (
        <option key={id} value={id}>
          {name ? `${name} (${id})` : id}
        </option>
      ))}
    </select>
  );
}

function SearchBox() {
  function search(event: SubmitEvent) {
    event.preventDefault();
    // With the time, searching for the same text again is a new search.
    go('/search', { q: textOf(new FormData(event.target as HTMLFormElement), 'q'), at: Date.now() });
  }
  return (
    <form class="search" onSubmit={search}>
      <input
        name="q"
        type="search"
        required
        maxLength={256}
        aria-label="Find an event or an id"
        placeholder="Find anything"
      />
    </form>
  );
}

export function Layout({ path, children }: { path: string; children: ComponentChildren }) {
  const { caller, isOperator, isAdmin, signOut } = useSession();
  const link = ([start, label, icon]: Section) => (
    <a key={start} href={href(start)} aria-current={`/${path.split('/')[1]}` === start ? 'page' : undefined}>
      <Icon name={icon} />
      {label}
    </a>
  );
  return (
    <div class="layout">
      <button type="button" class="skip" onClick={() => document.querySelector('h1')?.focus()}>
        Skip to the content
      </button>
      <header class="sidebar">
        <Wordmark />
        <div class="account">
          {isOperator ? <AccountSwitcher path={path} /> : <strong>{caller.account?.name || caller.account?.id}</strong>}
        </div>
        <SearchBox />
        <nav aria-label="Sections">
          {SECTIONS.filter(([start]) => start !== '/alerts' || caller.show_alerts).map(link)}
          {isOperator && <p>All accounts</p>}
          {isOperator && OPERATOR_SECTIONS.map(link)}
          {isAdmin && link(['/operator-keys', 'Operator keys', 'key'])}
          <p>Help</p>
          {link(['/catalogue', 'Catalogue', 'tag'])}
          {link(['/reference', 'API reference', 'book'])}
        </nav>
        <div class="sidebar-foot">
          <small>
            {ACCESS[caller.role]}
            {caller.expires_at && (
              <span>
                {isOperator ? 'Key' : 'Link'} ends <Time value={caller.expires_at} />
              </span>
            )}
          </small>
          <ThemeButton />
          <button
            type="button"
            class="quiet icon-only"
            aria-label="Sign out"
            title="Sign out"
            onClick={() => signOut()}
          >
            <Icon name="leave" />
          </button>
        </div>
      </header>
      <main>{children}</main>
    </div>
  );
}
