import { fork } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { Cleanup } from '../../src/runtime/cleanup.ts';
import type { Ledger } from '../load/ledger.ts';
import { issueCertificate } from './certificate.ts';
import { FIXED_ANSWER_PATH, type ReceiverNews, type ReceiverSetup, secretOf } from './protocol.ts';

export type Receiver = Awaited<ReturnType<typeof startReceiver>>;
export type Scheme = 'http' | 'https';

/** Starts the receiver's process, and enters what it reports in the ledger. */
export async function startReceiver(dir: string, ledger: Ledger, cleanup: Cleanup) {
  const { authorityFile, key, cert } = await issueCertificate(dir);
  const secretSeed = randomBytes(16).toString('hex');
  // Detached, so that Ctrl-C leaves it to answer what the senders still have in flight.
  const child = fork(new URL('process.ts', import.meta.url), { execArgv: ['--import', 'tsx'], detached: true });
  cleanup.add(() => child.kill());
  child.send({ secretSeed, key, cert } satisfies ReceiverSetup);
  const [ports] = (await once(child, 'message', { signal: AbortSignal.timeout(60_000) })) as [Record<Scheme, number>];

  const unmeasured = { hanging: 0, answered: 0 };
  child.on('exit', () => ledger.noteFault('the receiver ended'));
  child.on('message', ({ arrivals, faults, ...counts }: ReceiverNews) => {
    for (const arrival of arrivals) ledger.noteArrival(arrival);
    for (const fault of faults) ledger.noteFault(fault);
    Object.assign(unmeasured, counts);
  });
  const urlOf = (path: string, scheme: Scheme = 'http') => `${scheme}://127.0.0.1:${ports[scheme]}${path}`;

  return {
    authorityFile,
    unmeasured,
    urlOf,
    urlAnswering: (status: number | 'hang', name: string) => urlOf(`${FIXED_ANSWER_PATH}${status}/${name}`),
    secretOf: (path: string) => secretOf(secretSeed, path),
    release: () => child.send('release'),
  };
}
