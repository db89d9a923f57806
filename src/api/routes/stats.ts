import { z } from 'zod';
import { RANGES, readStats } from '../../engine/queries/stats.ts';
import { time } from '../replies/fields.ts';
import { route } from '../route.ts';

const bucket = z.object({
  start: time,
  sent: z.int().describe('Attempts that succeeded.'),
  failed: z.int().describe('Attempts that failed.'),
  mean_ms: z.number().nullable(),
  max_ms: z.number().nullable(),
});

export const statsRoutes = [
  route({
    method: 'get',
    path: '/v1/stats',
    name: 'getStats',
    summary: 'Attempts and response times over time, a few seconds behind',
    access: 'read',
    query: z.strictObject({
      range: z.enum(Object.keys(RANGES) as (keyof typeof RANGES)[]).default('day'),
      endpoint_id: z.string().optional(),
    }),
    reply: z.object({ bucket_seconds: z.int(), data: z.array(bucket) }).meta({ id: 'Stats' }),
    async handle({ engine, account, query }) {
      const { bucketMs, buckets } = await readStats(engine, account._id, query.range, query.endpoint_id);
      const data = buckets.map(({ start, sent, failed, totalMs, maxMs }) => {
        const attempts = sent + failed;
        return {
          start,
          sent,
          failed,
          mean_ms: attempts ? Math.round(totalMs / attempts) : null,
          max_ms: attempts ? maxMs : null,
        };
      });
      return { bucket_seconds: bucketMs / 1000, data };
    },
  }),
];
