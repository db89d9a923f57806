import { useLayoutEffect, useState } from 'preact/hooks';
import { randomName } from '../text/random-name.ts';
import { isStorageDenied, tabStorage } from './storage.ts';

// All the frames and pages of a tab share its storage. So each key is stored under a name of its own, and each entry
// in the history holds the name of the key that it was opened with. Only a frame that is denied storage
// keeps the key itself in its entries' state, as Back would otherwise sign it out. No address ever holds it.

const PREFIX = 'key:';
const LATEST = 'latest-key-name';

export const isFramed = window.top !== window;

/** A frame starts with no key, as whatever else the tab has shown may be another customer's. */
let keyName = (!isFramed && tabStorage[LATEST]) || PREFIX + randomName();

/** Earlier entries cannot be rewritten, so they may still hold one of these. */
const forgotten = new Set<string | undefined>();

/** Also takes a portal link's key out of the address bar, and so out of any link copied later. */
function keyOfThisEntry(): string {
  const linked = /^#key=([!-~]+)$/.exec(location.hash)?.[1];
  keyName = linked ? PREFIX + randomName() : (history.state?.keyName ?? keyName);
  // A frame that reloads comes with its link again, and a single-use link's code is spent by then.
  if (linked) tabStorage[keyName] = tabStorage[PREFIX + linked] ?? linked;
  if (!isFramed) tabStorage[LATEST] = keyName;
  if (!linked && history.state?.key && !forgotten.has(history.state.key)) tabStorage[keyName] ??= history.state.key;
  const key = isFramed && isStorageDenied ? tabStorage[keyName] : undefined;
  if (history.state?.keyName !== keyName || history.state.key !== key)
    history.replaceState({ keyName, key }, '', linked && '#/');
  return tabStorage[keyName] ?? '';
}

function forget(isForgotten: (key?: string) => boolean): void {
  for (const name of Object.keys(tabStorage)) {
    if (!name.startsWith(PREFIX) || !isForgotten(tabStorage[name])) continue;
    forgotten.add(tabStorage[name]);
    delete tabStorage[name];
  }
}

/** `key` is empty when signed out. */
export function useKey() {
  const [key, setKey] = useState(keyOfThisEntry);
  const follow = () => setKey(keyOfThisEntry());
  useLayoutEffect(() => {
    for (const type of ['popstate', 'hashchange', 'pageshow']) addEventListener(type, follow);
  }, []);

  return {
    key,
    signIn(typed: string) {
      tabStorage[keyName] = typed;
      follow();
    },
    /** Puts the key that a single-use link's code has bought in the code's place. */
    redeem(bought: string) {
      tabStorage[PREFIX + key] = bought;
      for (const name of Object.keys(tabStorage)) if (tabStorage[name] === key) tabStorage[name] = bought;
      follow();
    },
    /** Leaves other keys alone, as a refusal may come after the next link was opened. */
    dropRefused() {
      forget((each) => each === key);
      follow();
    },
    /** Forgets earlier keys too, so that Back signs nobody in. */
    signOut() {
      forget((each) => each === key || !isFramed);
      follow();
    },
  };
}
