import { Context } from '@temporalio/activity';
import { takeTurn } from '../src/engine/drain/turn.ts';
import type { Engine } from '../src/engine/engine.ts';
import type { AccountKey } from '../src/model/ids.ts';

const HEARTBEAT_EVERY_MS = 1000;

export const drainActivity =
  (engine: Engine) =>
  async ({ account, id, wasStopped }: { account: string; id: string; wasStopped: boolean }) => {
    const context = Context.current();
    const heartbeats = setInterval(() => context.heartbeat(), HEARTBEAT_EVERY_MS);
    try {
      const turn = { account: account as AccountKey, id, wasStopped, brief: context.info.isLocal };
      return await takeTurn(engine, { ...turn, cancelled: context.cancellationSignal });
    } finally {
      clearInterval(heartbeats);
    }
  };
