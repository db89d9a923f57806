import { z } from 'zod';
import { metricsText } from '../../engine/queries/gauges.ts';
import { route } from '../route.ts';

const ok = z.object({ status: z.literal('ok') }).meta({ id: 'Ok' });

export const healthRoutes = [
  route({
    method: 'get',
    path: '/healthz',
    name: 'getHealth',
    summary: 'Whether the process is alive',
    access: 'public',
    reply: ok,
    handle: async () => ({ status: 'ok' as const }),
  }),
  route({
    method: 'get',
    path: '/readyz',
    name: 'getReadiness',
    summary: 'Whether the process can do its job',
    access: 'public',
    reply: ok,
    async handle({ settings }) {
      await settings.checkReady();
      return { status: 'ok' as const };
    },
  }),
  route({
    method: 'get',
    path: '/v1/workflow',
    name: 'findWorkflow',
    summary: 'Whether Temporal still keeps the workflow of an endpoint or a delivery',
    access: 'operatorRead',
    query: z.strictObject({
      id: z.string().regex(/^(we|dlv)_[0-9a-f]{1,64}$/, "must be an endpoint's or a delivery's id"),
    }),
    reply: z.object({ kept: z.boolean() }),
    handle: async ({ settings, query }) => ({ kept: await settings.keepsWorkflow(query.id) }),
  }),
  route({
    method: 'get',
    path: '/metrics',
    name: 'getMetrics',
    summary: 'Metrics for Prometheus',
    access: 'metrics',
    reply: z.string(),
    textType: 'text/plain; version=0.0.4; charset=utf-8',
    handle: ({ engine }) => metricsText(engine),
  }),
];
