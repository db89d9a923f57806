import { loadClientConnectConfig } from '@temporalio/envconfig';
import type { Cleanup } from '../cleanup.ts';
import type { Report } from '../embedded/find-program.ts';
import { keepRunning } from '../embedded/keep-running.ts';
import { startTemporal } from '../embedded/temporal.ts';
import type { Settings } from '../settings.ts';

/** Where Temporal's tools look by default. */
const USUAL_PORTS = { port: 7233, uiPort: 8233 };

export type TemporalTarget = Awaited<ReturnType<typeof findTemporal>>;

export const embedsTemporal = ({ temporalVariables }: Settings) =>
  !temporalVariables.TEMPORAL_ADDRESS && !temporalVariables.TEMPORAL_PROFILE;

/** The server that Temporal's own variables name, or else an embedded one. */
export async function findTemporal(settings: Settings, report: Report, cleanup: Cleanup) {
  if (embedsTemporal(settings)) {
    const namespace = settings.temporalVariables.TEMPORAL_NAMESPACE ?? 'default';
    const options = { dir: settings.dataDir, report, ui: true, namespace };
    const first = await startTemporal({ ...options, preferred: settings.port === 0 ? undefined : USUAL_PORTS });
    const { address, uiUrl, port, uiPort } = first;
    const embedded = keepRunning(first, (signal) => startTemporal({ ...options, port, uiPort, signal }), report);
    cleanup.add(embedded.stop);
    return { connection: { address }, namespace, uiUrl: settings.temporalUiUrl ?? uiUrl, embedded };
  }
  try {
    const { connectionOptions, namespace = 'default' } = loadClientConnectConfig({
      overrideEnvVars: settings.temporalVariables,
    });
    const { address, tls, apiKey, metadata } = connectionOptions;
    if (!/^[^\s/]+$/.test(address ?? '')) throw new Error('TEMPORAL_ADDRESS must be host:port');
    report(`Temporal: using the server at ${address}`);
    return { connection: { address, tls, apiKey, metadata }, namespace, uiUrl: settings.temporalUiUrl };
  } catch (cause) {
    throw new Error(`Cannot use the TEMPORAL_ settings: ${(cause as Error).message}`, { cause });
  }
}
