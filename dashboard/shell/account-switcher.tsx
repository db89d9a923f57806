import { useState } from 'preact/hooks';
import { nullIfMissing } from '../api/problem.ts';
import type { Account } from '../api/types.ts';
import { SELDOM_MS, useResource } from '../api/use-resource.ts';
import { useSession } from './session.ts';

const MOST_SHOWN = 8;

const labelOf = ({ id, name }: Account) => (name ? `${name} (${id})` : id);

function useMatches(text: string | undefined) {
  const { api } = useSession();
  const read = async () =>
    text === undefined ? null : api.list<Account>('/v1/accounts', { q: text.trim(), limit: MOST_SHOWN });
  return useResource(JSON.stringify([text]), read, SELDOM_MS);
}

/** Shows the account on screen, and finds another by any part of its name, id or uid. */
export function AccountSwitcher({ onChoose }: { onChoose(id: string): void }) {
  const { api, accountId } = useSession();
  // Undefined while the list is closed.
  const [typed, setTyped] = useState<string>();
  const [active, setActive] = useState(0);
  const current = useResource(accountId, () => api.get<Account>('/v1/account').catch(nullIfMissing), SELDOM_MS).value;
  const { value: page, problem } = useMatches(typed);
  const matches = page?.data ?? [];
  const label = current ? labelOf(current) : current === null ? 'Choose an account' : accountId;

  function search(text: string | undefined) {
    setTyped(text);
    setActive(0);
  }
  function choose({ id }: Account) {
    search(undefined);
    onChoose(id);
  }
  function steer(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      if (typed === undefined) search('');
      else setActive(Math.max(0, Math.min(matches.length - 1, active + step)));
    }
    if (event.key === 'Escape') search(undefined);
    if (event.key === 'Enter' && matches[active]) choose(matches[active]);
  }

  const isEmpty = page?.data.length === 0;
  const note =
    problem?.message ??
    (!page
      ? 'Searching…'
      : isEmpty
        ? 'No account matches.'
        : page.next_cursor && 'There are more. Type to narrow them down.');
  return (
    <div class="switcher">
      <input
        role="combobox"
        aria-label="Account"
        aria-expanded={typed !== undefined}
        aria-controls="account-matches"
        aria-activedescendant={matches[active] && `account-match-${active}`}
        autocomplete="off"
        maxLength={256}
        placeholder={label}
        value={typed ?? label}
        onFocus={() => search(typed ?? '')}
        onClick={() => search(typed ?? '')}
        onInput={(event) => search(event.currentTarget.value.replace(typed === undefined ? label : '', ''))}
        onBlur={() => search(undefined)}
        onKeyDown={steer}
      />
      <div hidden={typed === undefined}>
        <div id="account-matches" role="listbox" aria-label="Matching accounts">
          {matches.map((account, index) => (
            <div
              key={account.id}
              id={`account-match-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={index === active}
              onMouseDown={() => choose(account)}
            >
              {labelOf(account)}
            </div>
          ))}
        </div>
        {note && <small>{note}</small>}
      </div>
    </div>
  );
}
