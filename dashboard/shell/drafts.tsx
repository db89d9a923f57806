import { CodeBlock } from '../ui/code.tsx';
import { Notice } from '../ui/notice.tsx';
import { tabStorage } from './storage.ts';

// A script that was typed and not saved outlasts its dialog, a reload and the end of a link.

const PREFIX = 'draft:';

/** Only this one is shown without a key, as the tab's other drafts may be another customer's. */
let typedHere: string | undefined;

export const draftOf = (id: string) => tabStorage[PREFIX + id];

export function keepDraft(id: string, text: string | undefined): void {
  typedHere = text;
  if (text === undefined) delete tabStorage[PREFIX + id];
  else tabStorage[PREFIX + id] = text;
}

export function forgetDrafts(): void {
  typedHere = undefined;
  for (const name of Object.keys(tabStorage)) if (name.startsWith(PREFIX)) delete tabStorage[name];
}

/** For the sign-in page. A frame that is denied storage loses the draft when its next link is opened. */
export const UnsavedDraft = () =>
  typedHere ? (
    <Notice tone="warn" title="Your script was not saved. Copy it before you go on.">
      <CodeBlock text={typedHere} what="the script" kind="program" />
    </Notice>
  ) : null;
