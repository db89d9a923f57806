import { open } from 'node:fs/promises';
import { type AccountOutcome, type Outcome, type Problem, RESULTS, type Result } from '../../model/import/outcome.ts';
import { groupBy } from '../../model/lists.ts';
import { EXIT } from '../failure.ts';
import { note, print, printJson } from '../output.ts';
import { toCsv } from './csv.ts';

const PROGRESS_EVERY_MS = 2000;
/** When Svix refuses one check for everybody, a line for each endpoint would bury the rest. */
const MOST_ALIKE = 20;

export interface ReportOptions {
  dryRun?: boolean;
  json?: boolean;
  report?: string;
}

/** What a line is about. With nothing set, the whole import. */
export interface Subject {
  account_id?: string;
  name?: string;
  uid?: string | null;
  endpoint_id?: string;
  url?: string;
  enabled?: boolean | null;
  event_type?: string;
}

type Kind = 'event types' | 'applications' | 'accounts' | 'endpoints';
type Line = Subject & Problem & { about: string };

const COLUMNS = [
  'kind',
  'account_id',
  'name',
  'uid',
  'endpoint_id',
  'url',
  'enabled',
  'event_type',
  'problem',
  'advice',
] as const;

const idsOf = (subject: Subject) =>
  [subject.account_id, subject.endpoint_id, subject.event_type].filter(Boolean).join(' ');

function inWords({ account_id, name, uid, endpoint_id, url, enabled, event_type }: Subject): string {
  const customer = account_id && `${name ? `${JSON.stringify(name)} ` : ''}(${uid ? `${uid}, ` : ''}${account_id})`;
  const endpoint = [url, enabled === false && 'disabled', endpoint_id].filter(Boolean).join(' ');
  return [customer, endpoint, event_type].filter(Boolean).join(' ') || 'All';
}

/** What an import did, and what it leaves for a person to do. */
export class Report {
  readonly #counts: Partial<Record<Kind, Record<Result, number>>> = {};
  readonly #changes: (Subject & { change: string })[] = [];
  readonly #problems: Line[] = [];
  readonly #notes: string[] = [];
  readonly #totals: Record<string, number> = {};

  constructor(
    private readonly options: ReportOptions,
    kinds: Kind[],
  ) {
    for (const kind of kinds) this.#counts[kind] = Object.fromEntries(RESULTS.map((result) => [result, 0])) as never;
  }

  count(kind: Kind, result: Result, count = 1): void {
    const counts = this.#counts[kind];
    if (counts) counts[result] += count;
  }

  /** Adds to a figure that stands alone. */
  total(name: string, count: number): void {
    this.#totals[name] = (this.#totals[name] ?? 0) + count;
  }

  /** Something to know, which is no reason to fail. */
  note(text: string): void {
    this.#notes.push(text);
  }

  problem(subject: Subject, problem: Problem): void {
    this.#problems.push({ about: idsOf(subject), ...subject, ...problem });
  }

  add(kind: Kind, subject: Subject, { result, changes, problems }: Outcome): void {
    this.count(kind, result);
    for (const change of result === 'created' ? [result] : changes) {
      if (this.options.json) this.#changes.push({ ...subject, change });
      else print(`${inWords(subject)}: ${change}`);
    }
    for (const problem of problems) this.problem(subject, problem);
  }

  addAccount(kind: Kind, subject: Subject, outcome: AccountOutcome): void {
    this.add(kind, subject, outcome);
    for (const { id, url, enabled, ...endpoint } of outcome.endpoints)
      this.add('endpoints', { ...subject, endpoint_id: id, url, enabled }, endpoint);
  }

  /** Does the work, and gives the report however that ends. `progress` says how far it has come. */
  async around(work: () => Promise<void>, progress: () => string): Promise<void> {
    // Opened first, so that a wrong path does not cost a whole run.
    const file = this.options.report === undefined ? undefined : await open(this.options.report, 'w', 0o600);
    const timer = setInterval(() => note(progress()), PROGRESS_EVERY_MS);
    try {
      await work();
    } catch (error) {
      const problem = `It stopped early, after ${progress()}. ${(error as Error).message}`;
      this.problem({}, { kind: 'left out', problem, advice: 'Run it again.' });
      throw error;
    } finally {
      clearInterval(timer);
      const problems = this.#problems.toSorted((one, other) => one.about.localeCompare(other.about));
      if (problems.length > 0) process.exitCode = EXIT.failed;
      await file?.writeFile(
        toCsv([[...COLUMNS], ...problems.map((line) => COLUMNS.map((name) => String(line[name] ?? '')))]),
      );
      await file?.close();
      this.#print(problems);
      // A failure ends the process at once, and a pipe may not have taken it all yet.
      await new Promise((resolve) => process.stdout.write('', resolve));
    }
  }

  #print(problems: Line[]): void {
    const { json, dryRun = false } = this.options;
    if (json) {
      const [counts, totals, changes, notes] = [this.#counts, this.#totals, this.#changes, this.#notes];
      printJson({ dry_run: dryRun, counts, totals, changes, notes, problems });
      return;
    }
    if (dryRun) print('A dry run. Nothing was written.');
    for (const [kind, counts] of Object.entries(this.#counts))
      print(`${kind}: ${RESULTS.map((result) => `${counts[result]} ${result}`).join(', ')}`);
    for (const [name, count] of Object.entries(this.#totals)) print(`${name}: ${count}`);
    for (const text of this.#notes) print(text);
    if (problems.length > 0) print('These need a look:');
    const alike = groupBy(
      problems.filter(({ kind }) => kind === 'unchecked'),
      ({ problem }) => problem,
    );
    for (const line of problems) {
      const group = alike.get(line.problem) ?? [];
      const isGrouped = group.length > MOST_ALIKE;
      if (isGrouped && line !== group[0]) continue;
      const about = isGrouped ? `${group.length} times (--report lists each)` : inWords(line);
      print(`  ${about}: ${line.problem} ${line.advice}`);
    }
  }
}
