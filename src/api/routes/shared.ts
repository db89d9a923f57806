import { z } from 'zod';
import { Refusal } from '../../model/refusal.ts';
import { flag } from '../paging.ts';

export const createOnly = z.boolean().optional().describe('Answer 409, and change nothing, if it exists.');

export const alreadyExists = (noun: string, field: string) =>
  new Refusal('conflict', `This ${noun} already exists.`, { field });

export const dryRun = z.boolean().default(false).describe('Answer with the count, and queue nothing.');

export const droppedReply = z.object({ dropped: z.int().describe('The events that waited, and are not sent.') });

/** A delete answers 204, unless it is asked to tell what it dropped. */
export const reportOnRequest = {
  query: z.strictObject({ report: flag.describe('Answer 200, with what was dropped.').optional() }),
  statuses: [204, 200],
};
