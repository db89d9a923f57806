import type { Report } from './find-program.ts';
import type { RunningServer } from './run-server.ts';

/** A server that dies again sooner than this is not cured by restarts. */
const LEAST_LIFE_MS = 300_000;

/** What a service needs to know of the servers that it runs. */
export interface Kept {
  /** Where they listen now. */
  ports(): number[];
  /** Resolves, with the reason, once one is dead and will not come back. */
  lost: Promise<string>;
}

type Server = Pick<RunningServer, 'name' | 'died' | 'stop'> & { ports: number[] };

/** Replaces a server whenever it dies. `restart` must take the same address, which clients go on using. */
export function keepRunning(
  first: Server,
  restart: (signal: AbortSignal) => Promise<Server>,
  report: Report,
): Kept & { stop(): Promise<void> } {
  const stopping = new AbortController();
  let server = first;
  let restarting: Promise<unknown> = Promise.resolve();

  async function watch(): Promise<string> {
    for (let restartedAt = Number.NEGATIVE_INFINITY; ; restartedAt = performance.now()) {
      const death = await server.died;
      if (performance.now() - restartedAt < LEAST_LIFE_MS) return `${death} It had been restarted only minutes ago.`;
      report(`${death} Starting it again.`);
      restarting = restart(stopping.signal).then((next) => {
        server = next;
        report(`${next.name} is running again.`);
      });
      try {
        await restarting;
      } catch (error) {
        return `${death}\n${(error as Error).message}`;
      }
    }
  }

  return {
    ports: () => server.ports,
    lost: watch(),
    async stop() {
      stopping.abort();
      await restarting.catch(() => {});
      await server.stop();
    },
  };
}

/** A server that is not embedded is `undefined`. */
export function together(...servers: (Kept | undefined)[]): Kept {
  const kept = servers.filter((server) => server !== undefined);
  return { ports: () => kept.flatMap(({ ports }) => ports()), lost: Promise.race(kept.map(({ lost }) => lost)) };
}
