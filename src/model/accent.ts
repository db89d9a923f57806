/** Makes readable colours of an operator's one. Contrast is as WCAG 2 defines it. */

type Rgb = number[];

const READABLE = 4.5;
const WHITE = [255, 255, 255];
const BLACK = [0, 0, 0];
/** Each theme's `--sunken` in the dashboard's base.css: of its backgrounds, the nearest to its text. */
const HARDEST = { light: [0xf3, 0xf4, 0xf7], dark: [0x1f, 0x23, 0x2c] };
/** The current section's link stands on this much of its own colour. */
const TINT = 0.12;

export const ACCENT_COLOR = /^#?([\da-f]{3}|[\da-f]{6})$/i;

export function rgbOf(hex: string): Rgb {
  const digits = hex.replace('#', '');
  const pairs = (digits.length === 3 ? digits.replace(/./g, '$&$&') : digits).match(/../g) ?? [];
  return pairs.map((pair) => Number.parseInt(pair, 16));
}

const hexOf = (color: Rgb) => `#${color.map((channel) => channel.toString(16).padStart(2, '0')).join('')}`;

const mix = (from: Rgb, to: Rgb, share: number) =>
  from.map((channel, index) => Math.round(channel + ((to[index] as number) - channel) * share));

function luminance(color: Rgb): number {
  const [red = 0, green = 0, blue = 0] = color
    .map((channel) => channel / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

export function contrast(one: Rgb, other: Rgb): number {
  const both = [luminance(one) + 0.05, luminance(other) + 0.05];
  return Math.max(...both) / Math.min(...both);
}

/** The nearest shade, on the way to `end`, that can be read on the background. */
function readableOn(background: Rgb, color: Rgb, end: Rgb): string {
  const shades = Array.from({ length: 101 }, (_, percent) => mix(color, end, percent / 100));
  return hexOf(shades.find((shade) => contrast(shade, mix(background, shade, TINT)) >= READABLE) ?? end);
}

/** Buttons keep the colour itself, with white or black words. Links get a shade of it for each theme. */
export function accentColors(hex: string) {
  const color = rgbOf(hex);
  return {
    fill: hexOf(color),
    onFill: hexOf(contrast(color, WHITE) >= READABLE ? WHITE : BLACK),
    light: readableOn(HARDEST.light, color, BLACK),
    dark: readableOn(HARDEST.dark, color, WHITE),
  };
}
