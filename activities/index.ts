import type { Client } from '@temporalio/client';
import type { Engine } from '../src/engine/engine.ts';
import { controlActivity } from './control.ts';
import { drainActivity } from './drain.ts';
import { signAndPostActivity } from './sign-and-post.ts';

export type { Progress } from '../src/engine/attempt/progress.ts';
export type { DrainReport } from '../src/engine/drain/report.ts';
export type { SignalInput } from './control.ts';

export const createActivities = (engine: Engine, client: Client) => ({
  drain: drainActivity(engine),
  signAndPost: signAndPostActivity(engine),
  applySignal: controlActivity(engine, client),
});

export type Activities = ReturnType<typeof createActivities>;
