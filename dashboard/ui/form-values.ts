import { Problem } from '../api/problem.ts';

export const textOf = (form: FormData, name: string) => String(form.get(name) ?? '').trim();

/** Undefined if the field is empty. */
export function numberOf(form: FormData, field: string): number | undefined {
  const text = textOf(form, field);
  if (!text) return undefined;
  if (!/^-?(\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?$/.test(text)) throw new Problem(`“${text}” is not a number.`, { field });
  return Number(text.replaceAll(',', ''));
}

/** The field's JSON as it was typed. An empty field is `null`. */
export function jsonOf(form: FormData, field: string): string {
  const text = textOf(form, field) || 'null';
  try {
    JSON.parse(text);
    return text;
  } catch (error) {
    throw new Problem(`This is not JSON: ${(error as Error).message}`, { field });
  }
}
