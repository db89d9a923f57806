import { Icon } from '../ui/icon.tsx';
import { lastingStorage } from './storage.ts';

/** Without a choice, the system decides. */
export function applyTheme(): void {
  document.documentElement.style.colorScheme = lastingStorage.theme ?? '';
}

function toggle(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const opposite = system === 'dark' ? 'light' : 'dark';
  lastingStorage.theme = lastingStorage.theme === opposite ? '' : opposite;
  applyTheme();
}

export const ThemeButton = () => (
  <button type="button" class="quiet icon-only" aria-label="Switch between light and dark" onClick={toggle}>
    <Icon name="theme" />
  </button>
);
