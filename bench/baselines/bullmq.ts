import { Queue, Worker } from 'bullmq';
import { attempt, type Delivery, type Transport } from './sender.ts';
import { RETRIES, RETRY_WAIT_SECONDS } from './settings.ts';

/** BullMQ's guide suggests 100 to 300 for jobs that mostly wait. */
const CONCURRENCY = 200;

/** One unordered queue. A job carries its body, so that sending reads no event. */
export function bullmqTransport(name: string, redisPort: number): Transport {
  const connection = { host: '127.0.0.1', port: redisPort, maxRetriesPerRequest: null };
  return {
    async connect() {
      const queue = new Queue<Delivery>(name, {
        connection,
        defaultJobOptions: {
          attempts: RETRIES + 1,
          backoff: { type: 'fixed', delay: RETRY_WAIT_SECONDS * 1000 },
          removeOnComplete: true,
        },
      });
      await queue.waitUntilReady();
      return (deliveries) => {
        const [only, ...others] = deliveries;
        if (only && others.length === 0) return queue.add('deliver', only);
        return queue.addBulk(deliveries.map((data) => ({ name: 'deliver', data })));
      };
    },

    work: (store) =>
      new Worker<Delivery>(name, (job) => attempt(store, job.data, job.attemptsMade + 1), {
        connection,
        concurrency: CONCURRENCY,
      }).waitUntilReady(),
  };
}
