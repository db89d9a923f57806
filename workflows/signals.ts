import { defineQuery, defineSignal, defineUpdate } from '@temporalio/workflow';
import type { Standing } from '../activities/index.ts';

export const pause = defineSignal('pause');
export const resume = defineSignal<[options?: { from?: unknown } | null]>('resume');

/** "Look at MongoDB again." It carries nothing, so a lost or doubled one does no harm. */
export const wake = defineSignal('wake');

/** A wake that tells how the turn went. As an update, all of that takes one write in Temporal's database. */
export const poke = defineUpdate<Standing | undefined>('poke');

export const status = defineQuery<Record<string, unknown>>('status');
