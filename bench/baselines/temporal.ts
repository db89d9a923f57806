import { activityInfo } from '@temporalio/activity';
import { Client, Connection } from '@temporalio/client';
import pLimit, { type LimitFunction } from 'p-limit';
import { attempt, type Delivery, type Transport } from './sender.ts';
import { type Activities, eventPublished } from './workflows.ts';

const { TEMPORAL_ADDRESS: address, TEMPORAL_NAMESPACE: namespace } = process.env;

/** Ordered: an endpoint's events are signalled one after another, and endpoints side by side. */
export function textbookTransport(taskQueue: string, bundleFile: string): Transport {
  return {
    async connect() {
      const { workflow } = new Client({ connection: await Connection.connect({ address }), namespace });
      const lines = new Map<string, LimitFunction>();
      function signal({ endpointId: workflowId, eventId }: Delivery) {
        const inOrder = lines.get(workflowId) ?? pLimit(1);
        lines.set(workflowId, inOrder);
        const start = { workflowId, taskQueue, args: [[]] };
        return inOrder(() =>
          workflow.signalWithStart('endpoint', { ...start, signal: eventPublished, signalArgs: [eventId] }),
        );
      }
      return (deliveries) => Promise.all(deliveries.map(signal));
    },

    /** Workflows carry ids only, and the activity reads the event from the log. */
    async work(store) {
      const { DefaultLogger, NativeConnection, Runtime, Worker } = await import('@temporalio/worker');
      Runtime.install({ logger: new DefaultLogger('WARN'), shutdownSignals: [] });
      const activities: Activities = {
        async signAndPost(endpointId, eventId) {
          const { body } = await store.findEvent({ _id: eventId });
          await attempt(store, { endpointId, eventId, body }, activityInfo().attempt);
        },
      };
      // Slots, pollers and cache are those of Postrider's worker.
      const worker = await Worker.create({
        connection: await NativeConnection.connect({ address }),
        namespace,
        taskQueue,
        activities,
        workflowBundle: { codePath: bundleFile },
        maxConcurrentActivityTaskExecutions: 1000,
        maxConcurrentActivityTaskPolls: 4,
        maxConcurrentWorkflowTaskExecutions: 100,
        maxConcurrentWorkflowTaskPolls: 8,
        maxCachedWorkflows: 600,
      });
      void worker.run();
    },
  };
}
