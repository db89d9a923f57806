import { type ComponentChildren, createContext } from 'preact';
import { useContext, useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { randomName } from '../text/random-name.ts';
import { Notice, type Tone } from './notice.tsx';

const TOAST_MS = 7000;

interface Controls {
  open(dialog: ComponentChildren): void;
  toast(message: string, tone?: Tone): void;
}

/** They act on one dialog alone, so a reply that comes after it was closed cannot touch a later one. */
interface DialogControls {
  close(): void;
  /** Shows a result in this dialog's place, or else after the dialog that is open now. */
  showResult(dialog: ComponentChildren): void;
}

interface Entry {
  id: string;
  content: ComponentChildren;
  /** A result may hold a secret that is shown once, so only the user closes it. */
  isResult?: boolean;
}

const OverlayContext = createContext<Controls>(undefined as never);
const DialogContext = createContext<DialogControls>(undefined as never);

export const useOverlays = () => useContext(OverlayContext);
export const useDialog = () => useContext(DialogContext);

/** Dialogs live above the page, so that a live update which removes a row leaves the row's dialog open. */
export function Overlays({ page, children }: { page: string; children: ComponentChildren }) {
  const [[shown], setDialogs] = useState<Entry[]>([]);
  const [toast, setToast] = useState<{ message: string; tone: Tone }>();

  useLayoutEffect(() => setDialogs((all) => all.filter(({ isResult }) => isResult)), [page]);
  useEffect(() => {
    // Effects run late, so this timer can still fire just after a newer toast was set.
    const timer = setTimeout(() => setToast((current) => (current === toast ? undefined : current)), TOAST_MS);
    return () => clearTimeout(timer);
  }, [toast]);

  const controls: Controls = {
    open: (content) => setDialogs((all) => [...all, { id: randomName(), content }]),
    toast: (message, tone = 'good') => setToast({ message, tone }),
  };
  const controlsOf = (entry: Entry): DialogControls => ({
    close: () => setDialogs((all) => all.filter((each) => each !== entry)),
    showResult(content) {
      const result = { id: randomName(), content, isResult: true };
      setDialogs((all) => (all.includes(entry) ? all.with(all.indexOf(entry), result) : [...all, result]));
    },
  });

  return (
    <OverlayContext.Provider value={controls}>
      {children}
      {shown && (
        <DialogContext.Provider key={shown.id} value={controlsOf(shown)}>
          {shown.content}
        </DialogContext.Provider>
      )}
      <div class="toast" role="status">
        {toast && <Notice tone={toast.tone} title={toast.message} />}
      </div>
    </OverlayContext.Provider>
  );
}
