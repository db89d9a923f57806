import { z } from 'zod';

export const resumeFields = z.strictObject({
  from: z.enum(['stopped', 'now']).default('stopped').describe('`now` skips all that waits.'),
});
