import type { Client } from '@temporalio/client';
import type { DeliveryWorkflows } from '../src/engine/attempt/delivery-workflows.ts';
import type { ChangeDependencies } from '../src/engine/control/change.ts';
import type { Drains } from '../src/engine/drain/drains.ts';
import { controlActivity } from './control.ts';
import { drainActivity } from './drain.ts';
import { signAndPostActivity } from './sign-and-post.ts';

export type { Progress } from '../src/engine/attempt/progress.ts';
export type { DrainReport } from '../src/engine/drain/status.ts';
export type { SignalInput } from './control.ts';

interface Dependencies {
  drains: Drains;
  workflows: DeliveryWorkflows;
  control: ChangeDependencies;
  client: Client;
}

export const createActivities = ({ drains, workflows, control, client }: Dependencies) => ({
  drain: drainActivity(drains),
  signAndPost: signAndPostActivity(workflows),
  applySignal: controlActivity(control, client),
});

export type Activities = ReturnType<typeof createActivities>;
