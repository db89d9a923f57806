import { defineQuery, defineSignal, defineUpdate } from '@temporalio/workflow';

export const pause = defineSignal('pause');
export const resume = defineSignal<[options?: { from?: unknown } | null]>('resume');

/** "Look at MongoDB again." It carries nothing, so a lost or doubled one does no harm. */
export const wake = defineSignal('wake');

/** A wake whose drain is a local activity. As an update, all of that takes one write in Temporal's database. */
export const poke = defineUpdate('poke');

export const status = defineQuery<Record<string, unknown>>('status');
