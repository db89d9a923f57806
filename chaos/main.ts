import { randomInt } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Argument, Option, program } from 'commander';
import pMap from 'p-map';
import { startServers } from './rig/servers.ts';
import type { Scenario } from './rig/trial.ts';
import { seconds } from './rig/wait.ts';
import { type Result, runScenario } from './run-scenario.ts';
import { SCENARIOS } from './scenarios/index.ts';
import { resultsTable, verdictOf } from './table.ts';

program
  .name('npm run chaos --')
  .description('Injects faults into two APIs and two workers on throwaway servers, and checks what was delivered.')
  .addArgument(new Argument('[scenarios...]', 'all by default').choices(SCENARIOS.map(({ name }) => name)))
  .option('--seed <text>', 'fixes every random choice', String(randomInt(1_000_000)))
  .option('--quick', 'small sizes; time limits are reported and not judged', false)
  .addOption(new Option('--jobs <count>', 'scenarios at once').choices(['1', '2', '3', '4']).default('2'))
  .parse();
const { seed, quick, jobs } = program.opts<{ seed: string; quick: boolean; jobs: string }>();
const chosen = SCENARIOS.filter(({ name }) => program.args.length === 0 || program.args.includes(name));

const startedAt = performance.now();
console.error(`Seed ${seed}.`);

async function runOnNewServers(scenarios: Scenario[]): Promise<Result[]> {
  if (scenarios.length === 0) return [];
  const dir = await mkdtemp(join(tmpdir(), 'postrider-chaos-'));
  const servers = await startServers(dir);
  async function run(scenario: Scenario) {
    const result = await runScenario(scenario, servers, { seed, quick });
    const heading = `${result.name}: ${verdictOf(result)} in ${seconds(result.ms)}`;
    console.error([heading, ...result.notes, ...result.violations].join('\n  '));
    return result;
  }
  const results = await pMap(scenarios, run, { concurrency: Number(jobs) });
  await servers.stop();
  await rm(dir, { recursive: true, force: true });
  return results;
}

const groups = [...chosen.filter(({ alone }) => alone).map((each) => [each]), chosen.filter(({ alone }) => !alone)];
const results = (await pMap(groups, runOnNewServers, { concurrency: 1 })).flat();

console.log(`\n${resultsTable(results)}\n`);
console.log(`Seed ${seed}, ${quick ? 'quick' : 'full'} sizes, ${seconds(performance.now() - startedAt)} in all.`);
process.exit(results.some(({ violations }) => violations.length > 0) ? 1 : 0);
