import { accentColors } from '../model/accent.ts';
import type { Look } from '../model/portal.ts';

const GENERIC_FONT = /^(serif|sans-serif|monospace|system-ui|ui-[a-z-]+)$/;
const OWN_FONT = 'Portal';

/** What goes after the dashboard's own styles. The settings admit nothing that could end a CSS string. */
export function lookStyles({ accentColor, font }: Look): string {
  const rules: string[] = [];
  if (accentColor) {
    const { light, dark, fill, onFill } = accentColors(accentColor);
    rules.push(`:root{--accent:light-dark(${light},${dark});--accent-fill:${fill};--on-accent:${onFill}}`);
  }
  if (font) {
    if (!Array.isArray(font)) rules.push(`@font-face{font-family:"${OWN_FONT}";src:url(font);font-display:swap}`);
    const names = (Array.isArray(font) ? font : [OWN_FONT]).map((name) =>
      GENERIC_FONT.test(name) ? name : `"${name}"`,
    );
    rules.push(`:root{--font:${names.join(',')}}`);
  }
  return rules.join('\n');
}
