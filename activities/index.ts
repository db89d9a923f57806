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
  heartbeat: { isAlive: boolean };
}

export function createActivities({ drains, workflows, control, client, heartbeat }: Dependencies) {
  /** A worker that has lost MongoDB is still handed tasks. Failing them at once lets Temporal offer them to another. */
  const needingMongo =
    <Input, Result>(activity: (input: Input) => Promise<Result>) =>
    async (input: Input) => {
      if (!heartbeat.isAlive) throw new Error('This worker cannot reach MongoDB.');
      return activity(input);
    };

  return {
    drain: needingMongo(drainActivity(drains)),
    signAndPost: needingMongo(signAndPostActivity(workflows)),
    applySignal: needingMongo(controlActivity(control, client)),
  };
}

export type Activities = ReturnType<typeof createActivities>;
