import { z } from 'zod';

// A space may stand for the "+" of an offset: that is what an unescaped one becomes in a query string.
const INSTANT = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)? ?(Z|[+ -]\d\d(?::?\d\d)?)?$/i;
const EXAMPLE = '2026-10-27T10:00:00Z or 2026-10-27T12:00:00+02:00';

interface Instant {
  date: Date;
  /** The digits after the milliseconds. */
  finer: string;
}

function parseInstant(text: string, context: z.RefinementCtx): Instant {
  const refuse = (message: string) => {
    context.addIssue({ code: 'custom', message });
    return z.NEVER;
  };
  const match = INSTANT.exec(text.trim());
  if (!match) return refuse(`must be an ISO 8601 time with a zone, such as ${EXAMPLE}`);
  const [, day, minute, second = '00', fraction = '', zone] = match;
  if (!zone) return refuse(`needs a time zone, as in ${EXAMPLE}`);

  const digits = zone.replace(/\D/g, '').padEnd(4, '0');
  const offset = `${zone.startsWith('-') ? '-' : '+'}${digits.slice(0, 2)}:${digits.slice(2)}`;
  const date = new Date(`${day}T${minute}:${second}.${fraction.padEnd(3, '0').slice(0, 3)}${offset}`);
  const year = date.getUTCFullYear();
  if (!z.iso.date().safeParse(day).success || !(year >= 0 && year <= 9999)) return refuse('is not a real time');
  return { date, finer: fraction.slice(3).replace(/0+$/, '') };
}

const timeText = z.string().max(64).meta({ format: 'date-time' });

/** The same instant in UTC, with every digit kept. */
export const exactInstant = timeText.transform((text, context) => {
  const { date, finer } = parseInstant(text, context);
  return date ? date.toISOString().replace('Z', `${finer}Z`) : z.NEVER;
});

/** A bound on stored times. Those are whole milliseconds, so rounding up keeps both `>=` and `<` exact. */
export const timeBound = timeText.transform((text, context) => {
  const { date, finer } = parseInstant(text, context);
  return date ? new Date(date.getTime() + (finer ? 1 : 0)) : z.NEVER;
});

export interface Span {
  since?: Date | undefined;
  until?: Date | undefined;
}

export const latest = (...times: (Date | null | undefined)[]) =>
  times.reduce<Date | null>((last, time) => (time && (!last || time > last) ? time : last), null);
