import { z } from 'zod';

/** Free text of at most `most` code points. */
export const words = (most: number) =>
  z
    .string()
    .refine((text) => text.length <= 2 * most && [...text].length <= most, `must be at most ${most} characters`)
    .refine((text) => text.isWellFormed(), 'must be well-formed Unicode')
    .meta({ maxLength: most });

export const eventTypeName = z
  .string()
  .regex(/^[\w\-.:/]{1,128}$/, 'must be 1 to 128 letters, digits or the characters _ - . : /');

export const oneLine = (text: string) => text.replace(/[\n\v\f\r\u0085\u2028\u2029]+/g, ' ');

export const tag = words(128).min(1);
