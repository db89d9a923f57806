import { z } from 'zod';

const MAX_BYTES = 4096;

function problemOf(value: unknown): string | undefined {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return 'must be an object';
  // Counted on the way, so that a deeply nested value is refused before it is written out.
  const waiting = [value];
  for (const holder of waiting) {
    for (const member of Object.values(holder)) {
      if (typeof member === 'number' && !(Math.abs(member) <= Number.MAX_SAFE_INTEGER))
        return 'has a number too large to keep exactly; give it as a string';
      if (typeof member === 'object' && member !== null && waiting.push(member) > MAX_BYTES / 2) return TOO_LARGE;
    }
  }
  return Buffer.byteLength(JSON.stringify(value)) > MAX_BYTES ? TOO_LARGE : undefined;
}

const TOO_LARGE = 'must be at most 4 KiB as JSON';

/** Kept as JSON text. */
export const metadata = z
  .unknown()
  .meta({
    type: 'object',
    additionalProperties: true,
    description: 'Your own JSON object, up to 4 KiB. It is replaced whole.',
  })
  .transform((value, context) => {
    const message = problemOf(value ?? {});
    if (!message) return JSON.stringify(value ?? {});
    context.addIssue({ code: 'custom', message });
    return z.NEVER;
  });
