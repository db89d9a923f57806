import { writeFile } from 'node:fs/promises';
import { arch, availableParallelism, cpus, loadavg, totalmem, type } from 'node:os';
import { Cleanup } from '../src/runtime/cleanup.ts';
import { readOptions } from './options.ts';
import { figure, findingsTable, seriesTable } from './results/markdown.ts';
import type { Result } from './results/result.ts';
import { openRig, type Rig, report } from './rig.ts';
import { GROUPS } from './scenarios/index.ts';

const options = readOptions(
  Object.fromEntries(Object.entries(GROUPS).map(([group, members]) => [group, members.map(({ name }) => name)])),
);
const loadAtStart = loadavg()[0] ?? 0;
const cleanup = new Cleanup();

function conditions({ servers }: Rig): string[] {
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  return [
    `Command: \`npm run bench -- ${process.argv.slice(2).join(' ')}\``,
    `Hardware: ${availableParallelism()} ${arch()} cores (model: ${cpus()[0]?.model}), ${memory}, ${type()}, shared by every process`,
    `Load average before the run: ${figure(loadAtStart)}`,
    `Software: Node ${process.versions.node}, ${servers.join(', ')}`,
    `Sizes: a crowd is ${figure(options.crowd)} accounts, and one account has ${options.few} endpoints; a round is about ${options.seconds} s unless stated`,
    "Figures: the median of the rounds (lowest–highest), but a p99 is over all rounds' events; CPU includes what idle processes use",
    ...(options.quick ? ['**A quick run: its figures and verdicts mean nothing.**'] : []),
  ];
}

async function run(): Promise<void> {
  const rig = await openRig(options, cleanup);
  const all = Object.values(GROUPS).flat();
  const results: Record<string, Result> = {};
  for (const { name, about, run } of all.filter((scenario) => options.scenarios.includes(scenario.name))) {
    report(name);
    const result = await run(rig);
    results[name] = result;
    console.log(`### ${name}\n\n${about}\n\n${seriesTable(result)}\n\n${findingsTable(result.findings)}\n`);
    // After each scenario, so that a later failure loses nothing.
    if (options.jsonFile) {
      await writeFile(options.jsonFile, JSON.stringify({ conditions: conditions(rig), results }, null, 2));
    }
  }
  await rig.settle();
  rig.ledger.close();

  const targets = Object.entries(results).flatMap(([name, { findings }]) =>
    findings.filter(({ target }) => target).map((each) => ({ ...each, claim: `\`${name}\`: ${each.claim}` })),
  );
  console.log(`### Targets\n\n${findingsTable(targets)}\n`);
  const summary = [
    ...conditions(rig),
    `Ledger: balanced; ${figure(rig.ledger.arrived)} deliveries arrived once each, signed, and in order where promised`,
    `Targets: ${targets.filter(({ met }) => met).length} of ${targets.length} met, in ${Math.round(process.uptime())} s`,
  ];
  console.log(`### This run\n\n${summary.map((line) => `- ${line}`).join('\n')}`);
}

const interrupted = new Promise<never>((_, reject) => {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => reject(`Stopping on ${signal}.`));
});

function fail(error: unknown): void {
  console.error(error);
  process.exitCode = 1;
}

await Promise.race([run(), interrupted]).catch(fail);
await cleanup.run().catch(fail);
process.exit();
