import { join } from 'node:path';
import getPort from 'get-port';
import { findProgram } from '../../src/runtime/embedded/find-program.ts';
import { ensureMongoPassword, mongodProgram, runMongod } from '../../src/runtime/embedded/mongodb.ts';
import { advanceReplicaSet, asMember, REPLICA_SET, ROOT_USER } from '../../src/runtime/embedded/replica-set.ts';
import { LOOPBACK, pollUntil, type RunningServer } from '../../src/runtime/embedded/run-server.ts';
import { startLink } from './link.ts';
import type { Trial } from './trial.ts';
import { poll, range } from './wait.ts';

/** With this, a member gives its own port when it connects to another. */
const NAMES_ITSELF = '--setParameter=enableTestCommands=1';

/** Undefined if the connection is a client's. */
function memberPortIn(greeting: Buffer): number | undefined {
  const port = /hostInfo.{5}[^:]*:(\d+)/s.exec(greeting.toString('latin1'))?.[1];
  return port ? Number(port) : undefined;
}

/** Three MongoDB members, which know each other and are known to clients by their links only. */
export async function startReplicaSet({ dir, cleanup, complain }: Trial, losesReply?: () => boolean) {
  const program = await findProgram(mongodProgram, { report: () => {} });
  const { keyFile, password } = await ensureMongoPassword(dir);
  const ports = await Promise.all(range(3).map(() => getPort({ host: LOOPBACK })));
  const links = await Promise.all(ports.map((port) => startLink(port, losesReply)));
  const linkPorts = links.map(({ port }) => port);
  const members: RunningServer[] = [];

  /** Undefined while the member is starting, or is rolling back, which closes its connections. */
  const hello = (port: number) =>
    asMember(port, password, (admin) => admin.command({ hello: 1 })).catch(() => undefined);
  const kill = () => Promise.all(members.splice(0).map((member) => member.kill()));
  const start = () =>
    Promise.all(
      ports.map(async (port) => {
        const server = { dir: join(dir, `member-${port}`), report: complain, isReady: () => hello(port).then(Boolean) };
        members.push(await runMongod({ ...server, program, port, keyFile, moreArguments: [NAMES_ITSELF] }));
      }),
    );

  async function primaryOtherThan(former?: number): Promise<number> {
    const isPrimary = async (port: number) => (await hello(port))?.isWritablePrimary;
    return poll('a new primary', async () => {
      for (const port of ports) if (port !== former && (await isPrimary(port))) return port;
    });
  }

  cleanup.add(() => links.map((link) => link.close()));
  cleanup.add(kill);
  await start();
  await pollUntil(() => asMember(ports[0] ?? 0, password, (admin) => advanceReplicaSet(admin, linkPorts, password)));

  const hosts = linkPorts.map((port) => `${LOOPBACK}:${port}`);
  return {
    uri: `mongodb://${ROOT_USER}:${password}@${hosts}/postrider?authSource=admin&replicaSet=${REPLICA_SET}`,
    start,
    kill,

    /** Cuts the primary off from the other members, but not from clients, until `meanwhile` is over. */
    async withPrimaryAlone<T>(meanwhile: (replaced: Promise<unknown>) => Promise<T>): Promise<T> {
      const primary = await primaryOtherThan();
      for (const [index, link] of links.entries()) {
        const isToPrimary = ports[index] === primary;
        link.cut((greeting) =>
          isToPrimary ? memberPortIn(greeting) !== undefined : memberPortIn(greeting) === primary,
        );
      }
      const result = await meanwhile(primaryOtherThan(primary));
      for (const link of links) link.mend();
      await poll('the old primary to follow the new one', async () => (await hello(primary))?.primary);
      return result;
    },

    /** Resolves once another member leads. */
    async stepDown(): Promise<void> {
      const primary = await primaryOtherThan();
      const command = { replSetStepDown: 15, secondaryCatchUpPeriodSecs: 10 };
      await pollUntil(() => asMember(primary, password, (admin) => admin.command(command)).then(Boolean));
      await primaryOtherThan(primary);
    },
  };
}
