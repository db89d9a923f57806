import { Client } from '@temporalio/client';
import { NativeConnection, type NativeConnectionOptions, Worker } from '@temporalio/worker';
import type { Logger } from 'pino';
import type { Activities } from '../../../activities/index.ts';
import type { MailActivities } from '../../../activities/mail.ts';
import { attemptsQueue, mailQueue } from '../../../workflows/queues.ts';
import { ATTEMPT_SLOTS } from '../../engine/sending/poster.ts';
import type { Background } from '../../engine/support/background.ts';
import { builtFile } from '../../model/built-file.ts';
import type { TemporalScheduler } from './scheduler.ts';
import { installSdkRuntime } from './sdk-runtime.ts';
import type { TemporalTarget } from './target.ts';

const RECONNECT_MS = 1000;

interface Dependencies {
  background: Background;
  log: Logger;
  activitiesFor(client: Client): Activities;
  /** Absent unless a mail server is set. */
  mailActivities: MailActivities | undefined;
}

/** Runs the workflows and activities until the engine stops, and connects again whenever Temporal drops it. */
export class TemporalWorker {
  #connection: NativeConnection | undefined;

  constructor(
    private readonly parts: Dependencies,
    private readonly target: TemporalTarget,
    private readonly scheduler: TemporalScheduler,
  ) {
    installSdkRuntime(parts.log);
  }

  async run(): Promise<void> {
    const { background } = this.parts;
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
    const { parts, scheduler } = this;
    const { stopping } = parts.background;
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
    const activities = this.parts.activitiesFor(client);
    const shared = { connection, namespace: this.target.namespace, activities, maxConcurrentActivityTaskPolls: 4 };
    workers.push(
      await Worker.create({
        ...shared,
        taskQueue,
        workflowBundle: { codePath: builtFile('workflows.js') },
        maxConcurrentActivityTaskExecutions: ATTEMPT_SLOTS,
        maxConcurrentWorkflowTaskExecutions: 128,
        maxConcurrentLocalActivityExecutions: 128,
        maxConcurrentWorkflowTaskPolls: 16,
        // A task that finds no poll waiting goes through Temporal's database. By default few polls are for new workflows.
        nonStickyToStickyPollRatio: 0.5,
        maxCachedWorkflows: 600,
        // How long a dead worker's workflows wait for it before another takes them.
        stickyQueueScheduleToStartTimeout: '3s',
      }),
      await Worker.create({
        ...shared,
        taskQueue: attemptsQueue(taskQueue),
        maxConcurrentActivityTaskExecutions: ATTEMPT_SLOTS,
      }),
    );
    const { mailActivities } = this.parts;
    if (!mailActivities) return;
    const forMail = {
      taskQueue: mailQueue(taskQueue),
      activities: mailActivities,
      maxConcurrentActivityTaskExecutions: 8,
    };
    workers.push(await Worker.create({ ...shared, ...forMail }));
  }
}
