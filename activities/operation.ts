import { heartbeat } from '@temporalio/activity';
import type { Engine } from '../src/engine/engine.ts';
import { advanceOperation } from '../src/engine/fleet/advance.ts';

const HEARTBEAT_MS = 1000;

export const createOperationActivities = (engine: Engine) => ({
  async advanceOperation(id: string): Promise<boolean> {
    const timer = setInterval(heartbeat, HEARTBEAT_MS);
    return advanceOperation(engine, id).finally(() => clearInterval(timer));
  },
});

export type OperationActivities = ReturnType<typeof createOperationActivities>;
