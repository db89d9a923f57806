import { z } from 'zod';
import { setSendingPaused } from '../../engine/control/sending.ts';
import type { Engine } from '../../engine/engine.ts';
import { time } from '../replies/fields.ts';
import { route } from '../route.ts';

const sendingReply = z.object({ paused: z.boolean(), paused_at: time.nullable() }).meta({ id: 'Sending' });

async function present({ store }: Engine) {
  const since = await store.installations.sendingPausedAt();
  return { paused: since !== null, paused_at: since };
}

const switchRoute = (verb: 'pause' | 'resume', summary: string) =>
  route({
    method: 'post',
    path: `/v1/sending/${verb}`,
    name: `${verb}Sending`,
    summary,
    access: 'operatorManage',
    reply: sendingReply,
    async handle({ engine }) {
      await setSendingPaused(engine, verb === 'pause');
      return present(engine);
    },
  });

export const sendingRoutes = [
  route({
    method: 'get',
    path: '/v1/sending',
    name: 'getSending',
    summary: 'Whether the operator has paused all sending',
    access: 'anyKey',
    reply: sendingReply,
    handle: ({ engine }) => present(engine),
  }),
  switchRoute('pause', 'Stop all sending; events keep queueing, and no retry step is used'),
  switchRoute('resume', 'Start sending again; endpoints that are paused themselves stay so'),
];
