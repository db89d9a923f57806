import type { ComponentChildren } from 'preact';
import { textOf } from '../ui/form-values.ts';
import { Icon, type IconName } from '../ui/icon.tsx';
import { Time } from '../ui/values.tsx';
import { AccountSwitcher } from './account-switcher.tsx';
import { Wordmark } from './brand.tsx';
import { changeQuery, go, href } from './place.ts';
import { SendingBanner } from './sending.tsx';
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

/** Another account opens at the same section, or with the same search. */
function switchAccount(path: string, account: string): void {
  if (path === '/search') changeQuery({ account });
  else go(SECTIONS.findLast(([start]) => path.startsWith(start))?.[0] ?? '/', { account });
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
  const { caller, isOperator, may, signOut } = useSession();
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
          {isOperator ? (
            <AccountSwitcher onChoose={(id) => switchAccount(path, id)} />
          ) : (
            <strong>{caller.account?.name || caller.account?.id}</strong>
          )}
        </div>
        <SearchBox />
        <nav aria-label="Sections">
          {SECTIONS.filter(([start]) => start !== '/alerts' || caller.show_alerts).map(link)}
          {isOperator && <p>All accounts</p>}
          {isOperator && OPERATOR_SECTIONS.map(link)}
          {may('listOperatorKeys') && link(['/operator-keys', 'Operator keys', 'key'])}
          <p>Help</p>
          {link(['/catalogue', 'Catalogue', 'tag'])}
          {link(['/reference', 'API reference', 'book'])}
          {caller.help_url && (
            <a href={caller.help_url} target="_blank" rel="noreferrer">
              <Icon name="info" />
              Get help
            </a>
          )}
        </nav>
        <div class="sidebar-foot">
          <small>
            {caller.person ?? (caller.capabilities ? 'Limited access' : ACCESS[caller.role])}
            {caller.expires_at && (
              <span>
                {caller.person ? 'Sign-in' : isOperator ? 'Key' : 'Link'} ends <Time value={caller.expires_at} />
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
      <main>
        <SendingBanner />
        {children}
      </main>
    </div>
  );
}
