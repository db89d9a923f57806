import { randomBytes } from 'node:crypto';
import { machine } from 'node:os';
import { MongoClient, Timestamp } from 'mongodb';
import type { Cleanup } from '../../src/runtime/cleanup.ts';
import type { Report } from '../../src/runtime/embedded/find-program.ts';
import { startMongo } from '../../src/runtime/embedded/mongodb.ts';
import { sum } from '../support/lists.ts';
import { requireLoopback } from './loopback.ts';

export type Mongo = Awaited<ReturnType<typeof openMongo>>;

const CONNECTION_UPKEEP = /^(hello|isMaster|sasl)/;
const READS = /^(find|aggregate|count|distinct|findAndModify)$/;
/** Rows that a whole batch, or a whole process, shares. */
const SHARED_ROWS = /\.(news|fences|new_tallies|tally_pages|workers|installation)$/;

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
  const ownCommands: string[] = [];
  client.on('commandStarted', ({ commandName }) => ownCommands.push(commandName));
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

    /** How many commands the server has run for the contenders, by its own counters, and how many of them were reads. */
    async countCommands(): Promise<{ commands: number; reads: number }> {
      const commands: Record<string, { total?: number }> = (await admin.serverStatus()).metrics.commands;
      const count = (isCounted: (name: string) => boolean) =>
        sum(Object.entries(commands).map(([name, { total }]) => (isCounted(name) ? Number(total ?? 0) : 0))) -
        ownCommands.filter(isCounted).length;
      return { commands: count((name) => !CONNECTION_UPKEEP.test(name)), reads: count((name) => READS.test(name)) };
    },

    /** The documents that were inserted, updated or deleted since that time, by the server's oplog. */
    async countDocuments(since: Date): Promise<number> {
      const from = new Timestamp({ t: Math.floor(since.getTime() / 1000), i: 0 });
      const pipeline = [
        { $match: { ts: { $gte: from }, wall: { $gte: since } } },
        { $project: { writes: { $ifNull: ['$o.applyOps', [{ op: '$op', ns: '$ns' }]] } } },
        { $unwind: '$writes' },
        { $match: { 'writes.op': { $in: ['i', 'u', 'd'] }, 'writes.ns': { $regex: /^bench_/, $not: SHARED_ROWS } } },
        { $count: 'count' },
      ];
      return (await client.db('local').collection('oplog.rs').aggregate(pipeline).next())?.count ?? 0;
    },

    newDatabase() {
      const name = `bench_${randomBytes(6).toString('hex')}`;
      const named = new URL(serverUri);
      named.pathname = name;
      return { name, uri: named.href, drop: () => client.db(name).dropDatabase() };
    },
  };
}
