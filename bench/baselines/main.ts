// One process of a baseline: `main.ts api` or `main.ts worker`.
import { createServer } from 'node:http';
import { createApi } from './api.ts';
import type { BaselineSettings } from './settings.ts';
import { openStore } from './store.ts';

const KEEP_ALIVE_MS = 120_000;

const { BASELINE = '', MONGODB_URI = '', API_KEY = '', PORT } = process.env;
const settings: BaselineSettings = JSON.parse(BASELINE);
const store = await openStore(MONGODB_URI);
const queueName = new URL(MONGODB_URI).pathname.slice(1);
const transport =
  settings.kind === 'bullmq'
    ? (await import('./bullmq.ts')).bullmqTransport(queueName, settings.redisPort)
    : (await import('./temporal.ts')).textbookTransport(queueName, settings.bundleFile);

const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
if (process.argv[2] === 'api') {
  server.on('request', createApi(store, await transport.connect(), API_KEY).callback());
} else {
  await transport.work(store);
  server.on('request', (_, readiness) => readiness.end());
}
server.listen(Number(PORT), '127.0.0.1');
