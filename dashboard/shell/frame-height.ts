import { isFramed } from './use-key.ts';

/** Tells a framing page how tall this one is, in the message that `svix-react` sizes its frame by. */
export function reportHeight(): void {
  if (!isFramed) return;
  const report = () =>
    parent.postMessage({ type: 'svix.iframe-resizer-height', payload: { height: document.body.scrollHeight } }, '*');
  new ResizeObserver(report).observe(document.body);
}
