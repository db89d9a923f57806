import { render } from 'preact';
import { useState } from 'preact/hooks';
import { SELDOM_MS, useResource } from '../api/use-resource.ts';
import { Wordmark } from '../shell/brand.tsx';
import { applyTheme, ThemeButton } from '../shell/theme.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Switch } from '../ui/page.tsx';
import { type ApiDocument, groupsFor, readDocument } from './document.ts';
import { CONVENTIONS, RouteList, RouteSearch } from './route-list.tsx';

const KEYS = { account: "An account's key", admin: 'The admin key' };
const READERS = { account: { roles: ['manage', 'read', 'publish'] }, admin: { roles: ['admin'] } };

const anchor = () => location.hash.slice(1).replaceAll('%20', ' ');

/** Customers come here too, so the operator's routes show only on request, or by a link to one of them. */
function firstKey(api: ApiDocument): keyof typeof KEYS {
  const holdsAnchor = (key: keyof typeof KEYS) =>
    groupsFor(api, READERS[key], '').some(({ name, operations }) =>
      [name, ...operations.map((each) => each.operationId)].includes(anchor()),
    );
  const isAsked = new URLSearchParams(location.search).get('key') === 'admin';
  return isAsked || (holdsAnchor('admin') && !holdsAnchor('account')) ? 'admin' : 'account';
}

function Reference({ api }: { api: ApiDocument }) {
  const [search, setSearch] = useState('');
  const [key, setKey] = useState(() => firstKey(api));
  const reader = READERS[key];
  const groups = groupsFor(api, reader, search);

  function choose(next: keyof typeof KEYS) {
    setKey(next);
    history.replaceState(null, '', next === 'admin' ? 'docs?key=admin' : 'docs');
  }

  return (
    <div class="layout">
      <header class="sidebar">
        <Wordmark />
        <div class="account">
          <RouteSearch onSearch={setSearch} />
        </div>
        <nav aria-label="Sections">
          {[...groups, { name: 'Errors' }].map(({ name }) => (
            <a key={name} href={`#${name}`}>
              {name}
            </a>
          ))}
          <p>More</p>
          <a href="openapi.json">openapi.json</a>
          <a href="./">Dashboard</a>
        </nav>
        <div class="sidebar-foot">
          <small>Version {api.info.version}</small>
          <ThemeButton />
        </div>
      </header>
      <main>
        <header class="page-head">
          <div>
            <h1>API reference</h1>
            <p class="muted">{CONVENTIONS}</p>
            {key === 'admin' && (
              <p class="muted">
                This service also answers most of{' '}
                <a href="https://api.svix.com/docs" rel="noreferrer">
                  Svix's API
                </a>
                , so Svix's clients work with it.
              </p>
            )}
          </div>
          <Switch labels={KEYS} value={key} onChange={choose} />
        </header>
        <RouteList
          {...{ api, reader, search }}
          opened={anchor()}
          onOpen={(id) => history.replaceState(null, '', `#${id}`)}
        />
      </main>
    </div>
  );
}

const Page = () => (
  <Loaded resource={useResource('', readDocument, SELDOM_MS)}>{(api) => <Reference api={api} />}</Loaded>
);

applyTheme();
render(<Page />, document.body.appendChild(document.createElement('div')));
