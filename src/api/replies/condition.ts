import { z } from 'zod';
import { CAUSES, type Condition, STATES } from '../../model/condition.ts';
import { time } from './fields.ts';

export const conditionReply = z
  .object({
    state: z.enum(STATES),
    needs_attention: z.boolean(),
    cause: z.enum(CAUSES).nullable().describe('Null while it is active or disabled.'),
    since: time.nullable().describe('If that is known. For a pause that failures caused, when they began.'),
    next_try_at: time.nullable().describe('The next attempt or probe, if something waits and has a time.'),
  })
  .meta({ id: 'Condition' });

export const presentCondition = ({ state, needsAttention, cause, since, nextTryAt }: Condition) => ({
  ...{ state, needs_attention: needsAttention, cause },
  ...{ since, next_try_at: nextTryAt },
});
