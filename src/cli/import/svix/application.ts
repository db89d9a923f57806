/** Reads one of Svix's applications, with its endpoints and its other destinations. */
import pMap from 'p-map';
import type { Problem } from '../../../model/import/outcome.ts';
import type { AccountRecord } from '../../../model/import/records.ts';
import type { Subject } from '../report.ts';
import { ifThere, orRefused, pathOf, Refused, type SvixApi } from './api.ts';
import { EndpointReading, type Headers, rateOf, readEndpoint, type SvixEndpoint, type Throttled } from './endpoint.ts';
import type { Environment } from './environment.ts';

const ENDPOINTS_AT_ONCE = 4;

export interface Application extends Throttled {
  id: string;
  uid?: string | null;
  name: string;
  metadata?: object;
}

interface Destination extends Omit<SvixEndpoint, 'url'> {
  type: string;
  status?: string;
  config?: { url?: string; headers?: Headers };
}

export interface ApplicationReading extends AccountRecord {
  /** What only the reader can know. */
  problems: [Subject, Problem][];
  unlisted: string | undefined;
}

/** An ordered endpoint is the nearest that we have, but its receiver has to be asked. */
async function readFifo(api: SvixApi, app: string, destination: Destination, environment: Environment) {
  const { id, status, config } = destination;
  const source = { ...destination, url: config?.url ?? '', disabled: status === 'disabled' || status === 'paused' };
  const reading = new EndpointReading(api, pathOf('app', app, 'destination', id), source, environment);
  await reading.readSecret();
  reading.takeHeaders(config?.headers ?? { headers: {}, sensitive: [] });
  Object.assign(reading.record.fields, { ordered: true, on_exhausted: 'probe' });
  reading.need(
    'enabled',
    'It is a FIFO endpoint, which Svix sends batches in a form of its own. Here it gets one message at a time, in order.',
    'Give it a transformation that makes the body which its receiver expects, and enable it.',
  );
  return reading;
}

export async function readEndpoints(api: SvixApi, app: string, environment: Environment) {
  const listed = await api.list<SvixEndpoint>(pathOf('app', app, 'endpoint'));
  return pMap(listed.toReversed(), (each) => readEndpoint(api, app, each, environment), {
    concurrency: ENDPOINTS_AT_ONCE,
  });
}

export async function readApplication(
  api: SvixApi,
  app: Application,
  environment: Environment,
): Promise<ApplicationReading> {
  const [readings, destinations] = await Promise.all([
    readEndpoints(api, app.id, environment),
    orRefused(ifThere(api.list<Destination>(pathOf('app', app.id, 'destination')))),
  ]);
  const problems = readings.flatMap(({ record, unchecked }) =>
    unchecked.map((problem): [Subject, Problem] => [
      { endpoint_id: record.id, url: record.fields.url as string },
      problem,
    ]),
  );
  if (destinations instanceof Refused) {
    const problem = `Whether it has polling, FIFO or other destinations could not be checked. ${destinations.message}`;
    problems.push([{}, { kind: 'unchecked', problem, advice: 'Look in Svix before you switch.' }]);
  }
  for (const destination of destinations instanceof Refused ? [] : (destinations ?? [])) {
    if (destination.type === 'fifoEndpoint') readings.push(await readFifo(api, app.id, destination, environment));
    else {
      const problem = `It is a destination of the type ${destination.type}, which Postrider does not have.`;
      const advice =
        destination.type === 'pollingEndpoint'
          ? 'The customer can poll the feed instead.'
          : 'Agree on an endpoint with the customer, or keep them on Svix.';
      problems.push([{ endpoint_id: destination.id }, { kind: 'left out', problem, advice }]);
    }
  }
  const fields = {
    ...{ name: app.name, uid: app.uid ?? null, metadata: app.metadata ?? {}, from_svix: true },
    // Version 0.3.0 took the rate for a limit on all its endpoints together.
    limits: { endpoint_rate_limit: rateOf(app), attempts_per_second: null },
    endpoint_defaults: environment.sending,
  };
  const unlisted = destinations instanceof Refused ? 'sink_' : undefined;
  return { fields, endpoints: readings.map(({ record }) => record), problems, unlisted };
}
