import { Client } from '@temporalio/client';
import { NativeConnection, type NativeConnectionOptions, Worker } from '@temporalio/worker';
import { createActivities } from '../../../activities/index.ts';
import { attemptsQueue } from '../../../workflows/queues.ts';
import { MAX_DRAINS } from '../../engine/drain/drains.ts';
import type { Engine } from '../../engine/engine.ts';
import { builtFile } from '../../model/built-file.ts';
import type { TemporalScheduler } from './scheduler.ts';
import { installSdkRuntime } from './sdk-runtime.ts';
import type { TemporalTarget } from './target.ts';

const MAX_ATTEMPTS = 1024;
const RECONNECT_MS = 1000;

/** Runs the workflows and activities until the engine stops, and connects again whenever Temporal drops it. */
export class TemporalWorker {
  #connection: NativeConnection | undefined;

  constructor(
    private readonly engine: Engine,
    private readonly target: TemporalTarget,
    private readonly scheduler: TemporalScheduler,
  ) {
    installSdkRuntime(engine.log);
  }

  async run(): Promise<void> {
    const { background } = this.engine;
    do {
      await this.#work().catch((err) => background.warn('working on Temporal', err));
    } while (await background.pause(RECONNECT_MS));
  }

  async checkReady(): Promise<void> {
    const connection = this.#connection;
    if (!connection) throw new Error('The worker is not connected.');
    await connection.withDeadline(Date.now() + 3000, () => connection.workflowService.getSystemInfo({}));
  }

  async #work(): Promise<void> {
    const { engine, scheduler } = this;
    const { stopping } = engine.background;
    const connection = await NativeConnection.connect(this.target.connection as NativeConnectionOptions);
    const workers: Worker[] = [];
    const shutDown = () => {
      for (const worker of workers) if (worker.getState() === 'RUNNING') worker.shutdown();
    };
    try {
      const client = new Client({ connection, namespace: this.target.namespace });
      await this.#create(workers, connection, client);
      const runs = workers.map((worker) => worker.run().finally(shutDown));
      this.#connection = connection;
      scheduler.workerClient = client;
      stopping.addEventListener('abort', shutDown);
      if (stopping.aborted) shutDown();
      await Promise.allSettled(runs);
      await Promise.all(runs);
    } finally {
      stopping.removeEventListener('abort', shutDown);
      this.#connection = undefined;
      scheduler.workerClient = undefined;
      await connection.close();
    }
  }

  async #create(workers: Worker[], connection: NativeConnection, client: Client): Promise<void> {
    const { taskQueue } = this.scheduler;
    const activities = createActivities(this.engine, client);
    const shared = { connection, namespace: this.target.namespace, activities, maxConcurrentActivityTaskPolls: 4 };
    workers.push(
      await Worker.create({
        ...shared,
        taskQueue,
        workflowBundle: { codePath: builtFile('workflows.js') },
        maxConcurrentActivityTaskExecutions: MAX_DRAINS,
        maxConcurrentWorkflowTaskExecutions: 128,
        maxConcurrentLocalActivityExecutions: 128,
        maxConcurrentWorkflowTaskPolls: 8,
        maxCachedWorkflows: 600,
        // By default a heartbeat is held back for four fifths of its timeout, which leaves a slow server no slack.
        maxHeartbeatThrottleInterval: '4s',
        // How long a dead worker's workflows wait for it before another takes them.
        stickyQueueScheduleToStartTimeout: '3s',
      }),
      await Worker.create({
        ...shared,
        taskQueue: attemptsQueue(taskQueue),
        maxConcurrentActivityTaskExecutions: MAX_ATTEMPTS,
      }),
    );
  }
}
