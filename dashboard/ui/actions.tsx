import { isValidElement, type VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type RouteName, useSession } from '../shell/session.ts';
import { explain } from '../text/refusals.ts';
import { Icon } from './icon.tsx';
import { useOverlays } from './overlays.tsx';

const MENU_GAP = 8;

export interface Action {
  label: string;
  /** A dialog to open, or a call to make, which gives the words for a toast or a dialog to open next. */
  does: VNode | (() => Promise<string | VNode>);
  look?: 'primary' | 'danger';
  /** The route that it calls. A key that may not call it is not shown the action. */
  needs: RouteName;
}

/** Actions that do not apply are left out by their conditions. */
export type Actions = (Action | false | null | undefined)[];

export function ActionButton({ label, does, look, needs }: Action) {
  const { may } = useSession();
  const { open, toast } = useOverlays();
  const [busy, setBusy] = useState(false);

  async function act() {
    if (isValidElement(does)) return open(does);
    if (busy) return;
    setBusy(true);
    await does().then(
      (next) => (isValidElement(next) ? open(next) : toast(next)),
      (problem) => toast(explain(problem).words, 'bad'),
    );
    setBusy(false);
  }

  if (!may(needs)) return null;
  return (
    <button type="button" class={look} aria-busy={busy} onClick={act}>
      {label}
    </button>
  );
}

const buttons = (actions: Actions) =>
  actions.map((action) => action && <ActionButton key={action.label} {...action} />);

function Menu({ actions }: { actions: Actions }) {
  const menu = useRef<HTMLDetailsElement>(null);
  useLayoutEffect(() => {
    const listening = new AbortController();
    function dismiss(event: Event) {
      const element = menu.current;
      const summary = element?.querySelector('summary');
      if (!element?.open || (event.type === 'click' && summary?.contains(event.target as Node))) return;
      if (element.contains(document.activeElement)) summary?.focus();
      element.open = false;
    }
    addEventListener('click', dismiss, { capture: true, signal: listening.signal });
    addEventListener('keydown', (event) => event.key === 'Escape' && dismiss(event), { signal: listening.signal });
    return () => listening.abort();
  }, []);

  function keepInView() {
    const list = menu.current?.querySelector('div');
    if (!list || !menu.current?.open) return;
    const { top, bottom } = menu.current.getBoundingClientRect();
    const roomBelow = innerHeight - bottom - MENU_GAP;
    list.classList.toggle('upward', roomBelow < list.offsetHeight && top > roomBelow);
    list.scrollIntoView({ block: 'nearest' });
  }

  return (
    <details class="menu" ref={menu} onToggle={keepInView}>
      <summary class="button icon-only" aria-label="More actions">
        <Icon name="more" />
      </summary>
      <div>{buttons(actions)}</div>
    </details>
  );
}

export function ActionBar({ actions, more }: { actions: Actions; more?: Actions }) {
  const { may } = useSession();
  const hasAny = (list: Actions = []) => list.some((action) => action && may(action.needs));
  if (!hasAny(actions) && !hasAny(more)) return null;
  return (
    <div class="actions">
      {buttons(actions)}
      {more && hasAny(more) && <Menu actions={more} />}
    </div>
  );
}
