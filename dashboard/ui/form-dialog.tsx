import { type ComponentChildren, createContext, isValidElement, type VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Api } from '../api/api.ts';
import { Problem } from '../api/problem.ts';
import { useSession } from '../shell/session.ts';
import { randomName } from '../text/random-name.ts';
import { explain, type Refusal } from '../text/refusals.ts';
import { Dialog } from './dialog.tsx';
import { Notice } from './notice.tsx';
import { useDialog, useOverlays } from './overlays.tsx';

export const RefusalContext = createContext<Refusal | undefined>(undefined);

/** The browser's own check says nothing about a field in a collapsed section, so it is made here. */
function checkValidity(form: HTMLFormElement): void {
  for (const { name, required, value, validity, validationMessage } of form.querySelectorAll('input')) {
    if (required && !value.trim() && !validity.badInput) throw new Problem('This cannot be empty.', { field: name });
    if (!validity.valid) throw new Problem(validationMessage, { field: name });
  }
}

interface Props {
  title: string;
  action: string;
  danger?: boolean;
  dismiss?: string;
  /** Keeps it from being submitted, as while what it would drop or resend is still being counted. */
  disabled?: boolean;
  /** The account to act on, if not the one on screen. */
  accountId?: string;
  /**
   * Writes through `api` carry this form's `Idempotency-Key`, so pressing again after a lost reply repeats nothing.
   * Gives what follows: words for a toast, a dialog with the result, or nothing to stay open.
   */
  onSubmit(api: Api, form: FormData): Promise<string | VNode | undefined>;
  onInput?(form: FormData): void;
  children: ComponentChildren;
}

export function FormDialog({ title, action, danger, dismiss = 'Cancel', disabled, children, ...props }: Props) {
  const session = useSession();
  const { toast } = useOverlays();
  const { close, showResult } = useDialog();
  const form = useRef<HTMLFormElement>(null);
  const [idempotencyKey] = useState(randomName);
  const [busy, setBusy] = useState(false);
  const [refusal, setRefusal] = useState<Refusal>();
  const culprit = form.current?.querySelector(`[data-field="${CSS.escape(refusal?.field ?? '')}"]`);

  useEffect(() => {
    culprit?.closest('details')?.setAttribute('open', '');
    culprit?.querySelector<HTMLElement>('input, select, textarea')?.focus();
    culprit?.scrollIntoView({ block: 'nearest' });
  }, [refusal]);

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    if (busy || disabled) return;
    const element = event.target as HTMLFormElement;
    setBusy(true);
    setRefusal(undefined);
    try {
      checkValidity(element);
      const api = session.api.on(props.accountId ?? session.accountId).once(idempotencyKey);
      const next = await props.onSubmit(api, new FormData(element));
      if (isValidElement(next)) showResult(next);
      if (typeof next !== 'string') return;
      close();
      toast(next);
    } catch (error) {
      if (element.isConnected) setRefusal(explain(error as Problem));
      else toast(`“${title}” failed. ${explain(error as Problem, 'A field').words}`, 'bad');
    } finally {
      setBusy(false);
    }
  }

  return (
    <Dialog title={title}>
      <form
        ref={form}
        noValidate
        onSubmit={submit}
        onInput={(event) => props.onInput?.(new FormData(event.currentTarget))}
      >
        <div class="dialog-body">
          <RefusalContext.Provider value={refusal}>{children}</RefusalContext.Provider>
        </div>
        <footer>
          {refusal && !culprit && <Notice tone="bad" title={refusal.words} urgent />}
          <button type="button" onClick={close}>
            {dismiss}
          </button>
          <button type="submit" class={danger ? 'danger' : 'primary'} aria-busy={busy} disabled={disabled}>
            {action}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
