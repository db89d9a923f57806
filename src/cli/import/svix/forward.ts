/** Copies from Svix to here. */
import pMap from 'p-map';
import { digestOf } from '../../../model/import/merge.ts';
import { leftOut } from '../../../model/import/outcome.ts';
import { keyBy } from '../../../model/lists.ts';
import { Report } from '../report.ts';
import { type AccountState, accountStates, isAboutTheBody, Target } from '../target.ts';
import { ifThere, orRefused, pathOf, Refused, type SvixApi } from './api.ts';
import { type Application, readApplication } from './application.ts';
import { type SvixEndpoint, withoutPassword } from './endpoint.ts';
import { type Environment, readEnvironment } from './environment.ts';
import type { SvixFlags } from './flags.ts';
import { copyMessages } from './messages.ts';

/** Version 0.3.0 remembered no import. But the ids that we make have no capitals, and nothing past f. */
const MADE_BY_SVIX = /^app_(?![0-9a-f]{27}$)[0-9A-Za-z]{27}$/;

const svixIdOf = (state: AccountState) => state.source_id ?? state.id;
const subjectOf = ({ id, name, uid }: Pick<Application, 'id' | 'name' | 'uid'>) => ({ account_id: id, name, uid });

type Customer = ReturnType<typeof subjectOf>;

export class Forward {
  readonly report: Report;
  readonly #target: Target;
  #states = new Map<string, AccountState>();
  /** A dry run does not free them, but must judge as if it had. */
  readonly #freedUids = new Set<unknown>();
  #done = 0;
  #total = 0;

  constructor(
    private readonly api: SvixApi,
    private readonly flags: SvixFlags,
  ) {
    this.report = new Report(flags, ['event types', 'applications', 'endpoints']);
    this.#target = new Target(flags, 'svix');
  }

  progress = () => `${this.#done} of ${this.#total} applications`;

  /** `names` are ids or uids. Without them, it copies all. */
  async run(names: string[] | undefined): Promise<void> {
    const { concurrency } = this.flags;
    this.#states = keyBy(await accountStates(this.#target.client), svixIdOf);
    const environment = await readEnvironment(this.api, this.report, concurrency);
    await this.#target.importEventTypes(environment.eventTypes, this.report);
    const applications = await (names ? this.#findAll(names) : this.api.list<Application>(pathOf('app')));
    this.#total = applications.length;

    // Those that give up a uid go before those that may have taken it.
    await pMap(this.#missing(applications, names, environment), (state) => this.#retire(state), { concurrency });
    const isRenamed = ({ id, uid = null }: Application) => ![undefined, null, uid].includes(this.#states.get(id)?.uid);
    for (const group of [applications.filter(isRenamed), applications.filter((each) => !isRenamed(each))])
      await pMap(group, (application) => this.#copy(application, environment), { concurrency });
    await this.#reportOperational();
  }

  async #findAll(names: string[]): Promise<Application[]> {
    const known = new Set(
      [...this.#states.values()].filter(({ source }) => source).flatMap(({ id, uid }) => [id, uid]),
    );
    const find = async (name: string) => {
      const found = await orRefused(this.api.get<Application>(pathOf('app', name)));
      if (!(found instanceof Refused)) return [found];
      if (found.status !== 404 || !known.has(name))
        this.report.add('applications', { account_id: name }, leftOut(found.message, 'Check the id or uid.'));
      return [];
    };
    const found = await pMap(names, find, { concurrency: this.flags.concurrency });
    return [...keyBy(found.flat(), ({ id }) => id).values()];
  }

  /** Accounts from this environment that Svix did not list. In a wave, only those that it names or whose uid it needs. */
  #missing(applications: Application[], names: string[] | undefined, environment: Environment): AccountState[] {
    const listed = new Set(applications.map(({ id }) => id));
    const uids = new Set<unknown>(applications.flatMap(({ uid }) => uid ?? []));
    const wanted = names && new Set([...names, ...uids]);
    // Where only one of the two environments is known, a uid that has been taken over decides.
    const isFromHere = ({ source, environment: last, uid }: AccountState) =>
      !source || (last ?? undefined) === environment.id || (!(last && environment.id) && uids.has(uid));
    return [...this.#states.values()].filter(
      (state) =>
        (state.source ? state.source === 'svix' : MADE_BY_SVIX.test(state.id)) &&
        !(state.moved || state.deleted_at_source || listed.has(svixIdOf(state))) &&
        isFromHere(state) &&
        (!wanted || wanted.has(state.id) || wanted.has(state.uid)),
    );
  }

  async #retire(state: AccountState): Promise<void> {
    // A list that is read while it changes may skip one.
    const found = await orRefused(this.api.get(pathOf('app', svixIdOf(state))));
    if (!(found instanceof Refused)) return;
    if (found.status !== 404) {
      const problem = `Whether Svix still has it could not be checked. ${found.message}`;
      return this.report.problem(subjectOf(state), { kind: 'unchecked', problem, advice: 'Run the import again.' });
    }
    const outcome = await this.#target.importAccount(state.id, { deleted: true, fields: {}, endpoints: [] });
    this.report.addAccount('applications', subjectOf(state), outcome);
    this.#freedUids.add(state.uid);
  }

  async #copy(application: Application, environment: Environment): Promise<void> {
    const state = this.#states.get(application.id);
    if (state?.moved) this.report.total('applications that have moved, and were left alone', 1);
    else {
      const subject = subjectOf({ ...application, id: state?.id ?? application.id });
      if (await this.#copySettings(application, subject, environment)) await this.#copyMessages(application, subject);
    }
    this.#done++;
  }

  async #copyMessages({ id }: Application, subject: Customer): Promise<void> {
    const { api, report, flags } = this;
    if (!flags.messagesSince) return;
    const job = { api, report, client: this.#target.client, since: flags.messagesSince, isDry: Boolean(flags.dryRun) };
    await copyMessages(job, id, subject).catch((error) => {
      if (!(error instanceof Refused || isAboutTheBody(error))) throw error;
      const problem = `Its messages could not all be copied. ${error.message}`;
      report.problem(subject, { kind: 'left out', problem, advice: 'Run the import again.' });
    });
  }

  /** Tells whether the account is here now. */
  async #copySettings(application: Application, subject: Customer, environment: Environment): Promise<boolean> {
    const { report } = this;
    const state = this.#states.get(application.id);
    const id = subject.account_id;
    const reading = await orRefused(readApplication(this.api, application, environment));
    if (reading instanceof Refused) {
      report.add('applications', subject, leftOut(reading.message, 'Run the import again.'));
      return false;
    }
    const { problems, fields, endpoints, unlisted } = reading;
    for (const [about, problem] of problems) report.problem({ ...subject, ...about }, problem);
    // One that was written back to Svix without a uid has its id here as its uid there.
    if (fields.uid === id) fields.uid = null;

    const digest = digestOf([fields, unlisted, endpoints.map(({ examples: _, ...record }) => record)]);
    if (digest === state?.digest) {
      report.count('applications', 'unchanged');
      report.count('endpoints', 'unchanged', endpoints.length);
      return true;
    }
    const outcome = await this.#target.importAccount(id, {
      ...{ fields, endpoints, unlisted, digest, environment: environment.id },
      uid_is_free: this.#freedUids.has(fields.uid),
    });
    report.addAccount('applications', subject, outcome);
    if (state && outcome.changes.some((change) => change.startsWith('uid:'))) this.#freedUids.add(state.uid);
    return outcome.result !== 'left out';
  }

  async #reportOperational(): Promise<void> {
    const listed = await orRefused(ifThere(this.api.list<SvixEndpoint>(pathOf('operational-webhook', 'endpoint'))));
    const advice = 'Create it again with the same client call.';
    if (listed instanceof Refused)
      return this.report.problem(
        {},
        {
          kind: 'unchecked',
          problem: `Operational webhooks could not be checked. ${listed.message}`,
          advice: 'Look in Svix.',
        },
      );
    if (!listed?.length) return;
    const present = new Set<string>();
    for await (const { url } of this.#target.operator.list('GET /v1/webhook_endpoints')) present.add(url);
    for (const { id, url } of listed.map((each) => ({ ...each, ...withoutPassword(each.url) })))
      if (!present.has(url))
        this.report.problem(
          { endpoint_id: id, url },
          { kind: 'left out', problem: 'Operational webhooks are not imported.', advice },
        );
  }
}
