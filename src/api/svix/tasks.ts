import { z } from 'zod';
import { found } from '../../model/refusal.ts';
import { presentTask, TASK_STATUSES, type Task } from '../../model/task.ts';
import { route } from '../route.ts';
import { someJson } from './fields.ts';
import { byTime, orderedPageQuery, readPage } from './pages.ts';

export const taskRoutes = [
  route({
    method: 'get',
    path: '/api/v1/background-task',
    name: 'svix.task.list',
    access: 'operatorRead',
    query: orderedPageQuery.extend({ status: z.enum(TASK_STATUSES).optional(), task: z.string().optional() }),
    reply: someJson,
    handle({ engine, query }) {
      const isWanted = ({ status, job }: Task) =>
        (query.status ?? status) === status && (query.task ?? job.kind) === job.kind;
      return readPage(
        query,
        'descending',
        byTime(query, engine.store.tasks.acrossAccounts.list, (task) =>
          isWanted(task) ? presentTask(task) : undefined,
        ),
      );
    },
  }),
  route({
    method: 'get',
    path: '/api/v1/background-task/{id}',
    name: 'svix.task.get',
    access: 'read',
    spansAccounts: () => true,
    reply: someJson,
    async handle({ engine, caller: { key }, path }) {
      const [task] = await engine.store.tasks.table.withIds([path.id]);
      return presentTask(found(!key || key.account === task?.account ? task : undefined, 'task'));
    },
  }),
];
