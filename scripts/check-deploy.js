// Checks what is in deploy/, and the Dockerfile, as far as that can be done without Docker or Kubernetes.
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Cleanup } from '../src/runtime/cleanup.ts';
import { startMongo } from '../src/runtime/embedded/mongodb.ts';
import { startTemporal } from '../src/runtime/embedded/temporal.ts';
import { buildImage } from './deploy/build-image.js';
import { checkChart } from './deploy/chart.js';
import { checkQueries } from './deploy/queries.js';
import { checkImage } from './deploy/run-image.js';
import { findHelm, findPromtool } from './deploy/tools.js';

const cleanup = new Cleanup();
const scratch = mkdtempSync(join(tmpdir(), 'postrider-deploy-'));
cleanup.add(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
// The image's user has to get at its files.
chmodSync(scratch, 0o755);

async function startServer(start) {
  const server = await start({ dir: join(scratch, 'servers'), report: console.log });
  cleanup.add(server.kill);
  return server;
}

try {
  checkQueries(await findPromtool(), scratch);
  console.log("The alert rules and the dashboard's queries are in order.");
  const [mongo, temporal, image] = await Promise.all([
    startServer(startMongo),
    startServer(startTemporal),
    buildImage(join(scratch, 'image')),
  ]);
  const containers = checkChart(await findHelm(), temporal.address);
  console.log('The chart is in order.');
  await checkImage(image, containers, mongo.uri, cleanup);
  console.log("The Dockerfile's result sends a signed webhook, by itself and as the chart's two containers.");
} finally {
  await cleanup.run();
}
