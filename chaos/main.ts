import { randomInt } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Argument, Option, program } from 'commander';
import pMap from 'p-map';
import { startServers } from './rig/servers.ts';
import type { Scenario } from './rig/trial.ts';
import { seconds } from './rig/wait.ts';
import { runScenario } from './run-scenario.ts';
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
const dir = await mkdtemp(join(tmpdir(), 'postrider-chaos-'));
console.error(`Seed ${seed}.`);
const servers = await startServers(dir);

async function run(scenario: Scenario) {
  const result = await runScenario(scenario, servers, { seed, quick });
  console.error([`${result.name}: ${verdictOf(result)} in ${seconds(result.ms)}`, ...result.violations].join('\n  '));
  return result;
}

const together = chosen.filter(({ alone }) => !alone);
const apart = chosen.filter(({ alone }) => alone);
const results = [
  ...(await pMap(together, run, { concurrency: Number(jobs) })),
  ...(await pMap(apart, run, { concurrency: 1 })),
];
await servers.stop();
await rm(dir, { recursive: true, force: true });

console.log(`\n${resultsTable(results)}\n`);
console.log(`Seed ${seed}, ${quick ? 'quick' : 'full'} sizes, ${seconds(performance.now() - startedAt)} in all.`);
process.exit(results.some(({ violations }) => violations.length > 0) ? 1 : 0);
