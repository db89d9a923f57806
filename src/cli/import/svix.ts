import pMap from 'p-map';
import { keyBy } from '../../model/lists.ts';
import { type ApiOptions, serviceOf, webUrl } from '../connect.ts';
import { EXIT } from '../failure.ts';
import { note, print, printJson } from '../output.ts';
import { copyEndpoint, type SvixEndpoint } from './endpoint.ts';
import { changesTo, type Result, Run, rateOf, type Throttled } from './run.ts';
import { pathOf, Refused, SvixApi } from './svix-api.ts';

const PROGRESS_EVERY_MS = 2000;
const AGAIN = 'Mend it in Svix, and run the import again.';

interface Options extends ApiOptions {
  from: string;
  token: string;
  dryRun?: boolean;
  concurrency: number;
}

interface Application extends Throttled {
  id: string;
  uid?: string | null;
  name: string;
  metadata?: object;
}

interface EventType {
  name: string;
  description: string;
  archived?: boolean;
  deprecated?: boolean;
  groupName?: string | null;
  schemas?: object | null;
  featureFlag?: string | null;
  featureFlags?: string[] | null;
}

/** Writes something that is replaced whole, unless it is so already. */
async function put<Fields extends object>(
  run: Run,
  path: string,
  about: string,
  wanted: Fields,
  present: Fields | undefined,
): Promise<Result> {
  if (present && !changesTo(present, wanted)) return 'unchanged';
  const refusal = await run.write('PUT', path, wanted);
  if (!refusal) return present ? 'updated' : 'created';
  run.problems.push({
    about,
    problem: `It was not ${present ? 'updated' : 'imported'}. ${refusal.message}`,
    advice: AGAIN,
  });
  return present ? 'unchanged' : 'left out';
}

async function copyEventTypes(run: Run, concurrency: number): Promise<void> {
  const listFrom = (api: SvixApi) =>
    api.list<EventType>(pathOf('event-type'), { include_archived: 'true', with_content: 'true' });
  const fieldsOf = ({
    description,
    archived = false,
    deprecated = false,
    groupName = null,
    schemas = null,
    featureFlag,
    featureFlags,
  }: EventType) => ({
    ...{ description, archived, deprecated, groupName },
    schemas: Object.keys(schemas ?? {}).length > 0 ? schemas : null,
    featureFlags: featureFlags ?? (featureFlag ? [featureFlag] : []),
  });
  const present = new Map((await listFrom(run.target)).map((type) => [type.name, fieldsOf(type)]));
  async function copy(type: EventType): Promise<void> {
    run.counts['event types'][
      await put(run, pathOf('event-type', type.name), type.name, fieldsOf(type), present.get(type.name))
    ]++;
  }
  await pMap(await listFrom(run.source), copy, { concurrency });
}

/** One that was imported before, and has since been deleted in Svix, must not come back to life here. */
async function disableDeleted(run: Run, app: string, unknown: SvixEndpoint[]): Promise<void> {
  for (const { id } of unknown.filter((each) => each.id.startsWith('ep_') && !each.disabled)) {
    await run.write('PATCH', pathOf('app', app, 'endpoint', id), { disabled: true });
    run.counts.endpoints.updated++;
    run.problems.push({
      about: `${app} ${id}`,
      problem: 'Svix no longer has it, so it is disabled here.',
      advice: 'Delete it.',
    });
  }
}

async function copyApplication(run: Run, source: Application, present: Application | undefined): Promise<void> {
  const { id } = source;
  const fieldsOf = (app: Application) => ({
    ...{ name: app.name, uid: app.uid ?? null, metadata: app.metadata ?? {} },
    limits: { attempts_per_second: rateOf(app) },
  });
  const endpoints = await run.source.list<SvixEndpoint>(pathOf('app', id, 'endpoint'));
  // Our own route, as Svix's cannot be given an id.
  const result = await put(
    run,
    `/v1/accounts/${encodeURIComponent(id)}`,
    id,
    fieldsOf(source),
    present && fieldsOf(present),
  );
  run.counts.applications[result]++;
  if (result === 'left out') {
    run.counts.endpoints[result] += endpoints.length;
    return;
  }
  const known = keyBy(
    present ? await run.target.list<SvixEndpoint>(pathOf('app', id, 'endpoint')) : [],
    (each) => each.id,
  );
  for (const endpoint of endpoints.toReversed()) {
    run.counts.endpoints[await copyEndpoint(run, id, endpoint, known.get(endpoint.id))]++;
    known.delete(endpoint.id);
  }
  await disableDeleted(run, id, [...known.values()]);
}

async function copyApplications(run: Run, concurrency: number): Promise<void> {
  const present = keyBy(await run.target.list<Application>(pathOf('app')), ({ id }) => id);
  const applications = await run.source.list<Application>(pathOf('app'));
  let done = 0;
  const showProgress = () => note(`${done} of ${applications.length} applications`);
  const timer = setInterval(showProgress, PROGRESS_EVERY_MS);
  async function copy(application: Application): Promise<void> {
    await copyApplication(run, application, present.get(application.id)).catch((error) => {
      if (!(error instanceof Refused)) throw error;
      run.problems.push({
        about: application.id,
        problem: `It could not be read whole. ${error.message}`,
        advice: 'Run the import again.',
      });
    });
    done++;
  }
  await pMap(applications, copy, { concurrency }).finally(() => clearInterval(timer));
  showProgress();
}

async function reportOperational(run: Run): Promise<void> {
  const urlsOf = async (api: SvixApi) =>
    (await api.getIfThere<{ data: SvixEndpoint[] }>(pathOf('operational-webhook', 'endpoint')))?.data ?? [];
  const present = (await urlsOf(run.target)).map(({ url }) => url);
  for (const { id } of (await urlsOf(run.source)).filter(({ url }) => !present.includes(url)))
    run.problems.push({
      about: id,
      problem: 'Operational webhooks are not imported.',
      advice: 'Create it again with the same client call.',
    });
}

export async function importSvix(options: Options): Promise<void> {
  const { url, key } = serviceOf(options);
  const run = new Run(
    new SvixApi(webUrl(options.from, '--from'), options.token),
    new SvixApi(url, key),
    Boolean(options.dryRun),
  );
  await copyEventTypes(run, options.concurrency);
  await copyApplications(run, options.concurrency);
  await reportOperational(run);

  const problems = run.problems.toSorted((one, other) => one.about.localeCompare(other.about));
  if (problems.length > 0) process.exitCode = EXIT.failed;
  if (options.json) return printJson({ dry_run: run.isDry, counts: run.counts, problems });
  if (run.isDry) print('A dry run. Nothing was written, and a real run checks each URL and script too.');
  for (const [kind, counts] of Object.entries(run.counts))
    print(
      `${kind}: ${Object.entries(counts)
        .map(([result, count]) => `${count} ${result}`)
        .join(', ')}`,
    );
  if (problems.length > 0) print('These could not be carried over. A new endpoint among them is disabled.');
  for (const { about, problem, advice } of problems) print(`  ${about}: ${problem.replace(/\.?$/, '.')} ${advice}`);
}
