import { z } from 'zod';
import { Refusal } from '../../model/refusal.ts';
import { flag } from '../paging.ts';

export const createOnly = z.boolean().optional().describe('Answer 409, and change nothing, if it exists.');

export const alreadyExists = (noun: string, field: string) =>
  new Refusal('conflict', `This ${noun} already exists.`, { field });

export const dryRun = z.boolean().default(false).describe('Answer with the count, and queue nothing.');

export const secretQuery = z.strictObject({
  secret: flag
    .describe('With `false`, `webhook_secret` is null, and the audit log records no reading of it.')
    .optional(),
});

export const asAsked = <View extends { secret?: string | undefined }>(
  view: View,
  query: z.output<typeof secretQuery>,
) => (query.secret === false ? { ...view, secret: undefined } : view);

export const droppedReply = z.object({ dropped: z.int().describe('The events that waited, and are not sent.') });

/** A delete answers 204, unless it is asked to tell what it dropped. */
export const reportOnRequest = {
  query: z.strictObject({ report: flag.describe('Answer 200, with what was dropped.').optional() }),
  statuses: [204, 200],
};
