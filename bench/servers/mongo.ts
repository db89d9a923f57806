import { randomBytes } from 'node:crypto';
import { machine } from 'node:os';
import { MongoClient } from 'mongodb';
import type { Cleanup } from '../../src/runtime/cleanup.ts';
import type { Report } from '../../src/runtime/embedded/find-program.ts';
import { startMongo } from '../../src/runtime/embedded/mongodb.ts';
import { sum } from '../support/lists.ts';
import { requireLoopback } from './loopback.ts';

export type Mongo = Awaited<ReturnType<typeof openMongo>>;

const CONNECTION_UPKEEP = /^(hello|isMaster|sasl)/;

/** The server that MONGODB_URI names, or else one of our own. */
export async function openMongo(dir: string, report: Report, cleanup: Cleanup) {
  let uri = process.env.MONGODB_URI;
  if (!uri) {
    const server = await startMongo({ dir, report });
    cleanup.add(server.stop);
    uri = server.uri;
  }
  const serverUri = uri;
  const client = new MongoClient(serverUri, { monitorCommands: true });
  let ownCommands = 0;
  client.on('commandStarted', () => ownCommands++);
  requireLoopback('MONGODB_URI', client.options.srvHost ?? client.options.hosts.join());
  cleanup.add(() => client.close());
  const admin = client.db().admin();
  const [{ pid }, { version, buildEnvironment }] = await Promise.all([admin.serverStatus(), admin.buildInfo()]);
  const emulated = buildEnvironment.target_arch === 'x86_64' && machine() !== 'x86_64';

  return {
    pid: Number(pid),
    emulated,
    description: `MongoDB ${version} (${emulated ? 'emulated' : 'native'})`,

    database: (name: string) => client.db(name),

    /** How many commands the server has run for the contenders, by its own counters. */
    async countCommands(): Promise<number> {
      const commands: Record<string, { total?: number }> = (await admin.serverStatus()).metrics.commands;
      const counted = Object.entries(commands).filter(([name]) => !CONNECTION_UPKEEP.test(name));
      return sum(counted.map(([, { total }]) => Number(total ?? 0))) - ownCommands;
    },

    newDatabase() {
      const name = `bench_${randomBytes(6).toString('hex')}`;
      const named = new URL(serverUri);
      named.pathname = name;
      return { name, uri: named.href, drop: () => client.db(name).dropDatabase() };
    },
  };
}
