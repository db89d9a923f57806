import { Context } from '@temporalio/activity';
import type { Drains } from '../src/engine/drain/drains.ts';
import type { AccountKey } from '../src/model/ids.ts';

const HEARTBEAT_EVERY_MS = 1000;

export const drainActivity =
  (drains: Drains) =>
  async ({ account, id, wasStopped }: { account: string; id: string; wasStopped: boolean }) => {
    const context = Context.current();
    const heartbeats = setInterval(() => context.heartbeat(), HEARTBEAT_EVERY_MS);
    try {
      return await drains.drainForWorkflow({
        endpoint: { _id: id, account: account as AccountKey },
        wasStopped,
        isLocalActivity: context.info.isLocal,
        cancelled: context.cancellationSignal,
      });
    } finally {
      clearInterval(heartbeats);
    }
  };
