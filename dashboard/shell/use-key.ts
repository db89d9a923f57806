import { useLayoutEffect, useState } from 'preact/hooks';
import { randomName } from '../text/random-name.ts';
import { tabStorage } from './storage.ts';

// All the frames and pages of a tab share its storage. So each key is stored under a name of its own, and each entry
// in the history holds the name of the key that it was opened with. The key itself never goes into the history.

const PREFIX = 'key:';
const LATEST = 'latest-key-name';

export const isFramed = window.top !== window;

/** A frame starts with no key, as whatever else the tab has shown may be another customer's. */
let keyName = (!isFramed && tabStorage[LATEST]) || PREFIX + randomName();

/** Also takes a portal link's key out of the address bar, and so out of any link copied later. */
function keyOfThisEntry(): string {
  const linked = /^#key=([!-~]+)$/.exec(location.hash)?.[1];
  keyName = linked ? PREFIX + randomName() : (history.state?.keyName ?? keyName);
  if (linked) tabStorage[keyName] = linked;
  if (!isFramed) tabStorage[LATEST] = keyName;
  if (history.state?.keyName !== keyName) history.replaceState({ keyName }, '', linked && '#/');
  return tabStorage[keyName] ?? '';
}

function forget(isForgotten: (key?: string) => boolean): void {
  for (const name of Object.keys(tabStorage)) {
    if (name.startsWith(PREFIX) && isForgotten(tabStorage[name])) delete tabStorage[name];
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
