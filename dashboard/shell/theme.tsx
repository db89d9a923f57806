import { Icon } from '../ui/icon.tsx';
import { lastingStorage } from './storage.ts';

/** `darkMode` is how Svix's links ask. */
function askedTheme(): string | undefined {
  const query = new URLSearchParams(location.search);
  const asked = query.get('theme') ?? { true: 'dark', false: 'light', auto: '' }[String(query.get('darkMode'))];
  return asked === 'dark' || asked === 'light' || asked === '' ? asked : undefined;
}

/** The link decides, then an earlier choice, then the system. */
export function applyTheme(theme = askedTheme() ?? lastingStorage.theme ?? ''): void {
  document.documentElement.style.colorScheme = theme;
}

function toggle(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const next = (document.documentElement.style.colorScheme || system) === 'dark' ? 'light' : 'dark';
  lastingStorage.theme = next === system ? '' : next;
  applyTheme(lastingStorage.theme);
}

export const ThemeButton = () => (
  <button type="button" class="quiet icon-only" aria-label="Switch between light and dark" onClick={toggle}>
    <Icon name="theme" />
  </button>
);
