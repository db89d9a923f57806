/**
 * An action often removes or disables its own button, and the browser then sends the keyboard back to the top of the
 * page. This gives the focus to the nearest part of the page that is left.
 */
export function keepFocusInPage(): void {
  /** What last had the focus outside a dialog, and then its ancestors. */
  let path: HTMLElement[] = [];
  addEventListener('focusin', (event) => {
    if ((event.target as Element).closest('dialog')) return;
    path = event.composedPath().filter((each) => each instanceof HTMLElement);
  });

  const isUsable = (element: HTMLElement) => element.isConnected && !element.matches(':disabled');
  new MutationObserver(() => {
    const [last] = path;
    const isLost = last && !isUsable(last) && [document.body, last].includes(document.activeElement as HTMLElement);
    const nearest = isLost && document.hasFocus() && path.find(isUsable);
    if (!nearest) return;
    if (nearest.tabIndex < 0) nearest.tabIndex = -1;
    nearest.focus({ preventScroll: true });
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ['disabled'] });
}
