import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, Connection } from '@temporalio/client';
import pMap from 'p-map';
import { request } from 'undici';
import type { Cleanup } from '../../src/runtime/cleanup.ts';
import type { Report } from '../../src/runtime/embedded/find-program.ts';
import { LOOPBACK } from '../../src/runtime/embedded/run-server.ts';
import { startTemporal } from '../../src/runtime/embedded/temporal.ts';
import { sum } from '../support/lists.ts';
import { requireLoopback } from './loopback.ts';

export type Temporal = Awaited<ReturnType<typeof openTemporal>>;

/** The server publishes its counters once a second. */
const METRICS_LAG_MS = 1100;
const REQUEST_COUNTS = /^service_requests{namespace="(\w+)",operation="(\w+)",service_name="(\w+)"} (\S+)$/gm;
const ACTION_COUNTS = /^action{.*} (\S+)$/gm;
/** An idle worker makes these calls too, so a poll counts only if it brings a task, which the history service notes. */
const WAITING_FOR_WORK = /^(Poll\w+TaskQueue|RecordWorkerHeartbeat)$/;
const TASK_HANDED_OUT = /^Record\w+TaskStarted$/;

/** The server that TEMPORAL_ADDRESS names, or else one of our own. */
export async function openTemporal(dir: string, report: Report, cleanup: Cleanup) {
  const { TEMPORAL_ADDRESS, TEMPORAL_NAMESPACE: namespace = 'default' } = process.env;
  const own = TEMPORAL_ADDRESS ? undefined : await startTemporal({ dir, report, namespace });
  if (own) cleanup.add(own.kill);
  const address = own?.address ?? TEMPORAL_ADDRESS ?? '';
  requireLoopback('TEMPORAL_ADDRESS', address);
  const connection = await Connection.connect({ address });
  cleanup.add(() => connection.close());
  const client = new Client({ connection, namespace });
  const { serverVersion } = await connection.workflowService.getSystemInfo({});
  const origin = own ? `${own.emulated ? 'emulated' : 'native'}, on SQLite` : 'started elsewhere';

  async function readMetrics(): Promise<string> {
    await sleep(METRICS_LAG_MS);
    const port = /Metrics: +\S+:(\d+)/.exec(await readFile(join(dir, 'temporal.log'), 'utf8'))?.[1];
    return (await request(`http://${LOOPBACK}:${port}/metrics`)).body.text();
  }

  return {
    pid: own?.pid,
    env: { TEMPORAL_ADDRESS: address, TEMPORAL_NAMESPACE: namespace },
    description: `Temporal ${serverVersion} (${origin})`,

    /** How many calls the server has had from the contenders, by its own metrics. NaN for one started elsewhere. */
    async countCalls(): Promise<number> {
      if (!own) return Number.NaN;
      const calls = [...(await readMetrics()).matchAll(REQUEST_COUNTS)].filter(
        ([, inNamespace, operation = '', service]) =>
          inNamespace === namespace.replaceAll(/\W/g, '_') &&
          (service === 'frontend' ? !WAITING_FOR_WORK.test(operation) : TASK_HANDED_OUT.test(operation)),
      );
      return sum(calls.map(([, , , , count]) => Number(count)));
    },

    /** The same for what the server counts as actions, the unit in which Temporal Cloud bills. */
    async countActions(): Promise<number> {
      return own
        ? sum([...(await readMetrics()).matchAll(ACTION_COUNTS)].map(([, count]) => Number(count)))
        : Number.NaN;
    },

    historyBytes: async (workflowId: string) => (await client.workflow.getHandle(workflowId).describe()).historySize,

    /** Ends the workflows that would stay open on a server that outlives the run. */
    async tidy(query: string): Promise<void> {
      if (own) return;
      const open = client.workflow.list({ query: `${query} AND ExecutionStatus = 'Running'` });
      // One may have ended since it was listed.
      await pMap(open, ({ workflowId }) => Promise.allSettled([client.workflow.getHandle(workflowId).terminate()]), {
        concurrency: 4,
      });
    },
  };
}
