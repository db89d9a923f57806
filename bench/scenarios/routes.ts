import { finding, medianOf, type Sample, type Series } from '../results/result.ts';
import { type Rig, report } from '../rig.ts';
import { CHANGES } from '../routes/changes.ts';
import { buildFixture, type Fixture } from '../routes/fixture.ts';
import { importAndExport } from '../routes/imports.ts';
import { timeReads } from '../routes/reads.ts';
import { SVIX_CHANGES } from '../routes/svix-changes.ts';
import { median, range } from '../support/lists.ts';
import type { Scenario } from './scenario.ts';

const SHORT_HISTORY = 1000;
const LONG_HISTORY = 200_000;
const READS_A_ROUND = 5;
/** Room for the noise in a call of a few milliseconds. A route that reads the history is far beyond it. */
const MOST_GROWTH = { atMost: 2 };

async function timeEveryRoute(rig: Rig, fixtures: Fixture[], reads: number): Promise<void> {
  for (const { watch } of fixtures) watch.times.clear();
  await rig.settle();
  for (const _ of range(reads)) for (const fixture of fixtures) await timeReads(fixture);
  for (const change of [importAndExport, ...CHANGES, ...SVIX_CHANGES]) {
    for (const fixture of fixtures) {
      await change(fixture, rig.receiver);
      await rig.settle();
    }
  }
}

/** Signing in is left out, as it needs an identity provider. */
async function checkCoverage({ watch }: Fixture): Promise<void> {
  const { paths } = await watch.untimed<{ paths: Record<string, object> }>('GET /openapi.json');
  const untimed = Object.entries(paths)
    .flatMap(([path, methods]) => Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`))
    .filter((route) => !watch.routes.has(route) && !route.includes('/v1/sign_in'));
  if (untimed.length > 0) throw new Error(`Add these routes to bench/routes: ${untimed.join(', ')}`);
}

export const routes: Scenario = {
  name: 'routes',
  about:
    'Every route, on an account with 1,000 events and on one with 200,000, each in its own installation. ' +
    'All events were delivered in batches, and a quarter also one by one. ' +
    'A change that senders must heed replies 200 ms after its commit, by design.',
  async run(rig) {
    const { quick, rounds } = rig.options;
    const short = await buildFixture(rig, 'routes-short', SHORT_HISTORY);
    await timeEveryRoute(rig, [short], 1);
    await checkCoverage(short);
    const long = await buildFixture(rig, 'routes-long', quick ? 2 * SHORT_HISTORY : LONG_HISTORY);
    if (!quick) await timeEveryRoute(rig, [long], 1);

    const samples = new Map<string, Sample[]>();
    for (const round of range(rounds)) {
      report(`  round ${round + 1}`);
      await timeEveryRoute(rig, round % 2 ? [long, short] : [short, long], quick ? 1 : READS_A_ROUND);
      for (const [label, times] of short.watch.times) {
        const [shortMs, longMs] = [median(times), median(long.watch.times.get(label) ?? [])];
        samples.set(label, [...(samples.get(label) ?? []), { shortMs, longMs, growth: longMs / shortMs }]);
      }
    }
    await Promise.all([short.contender.stop(), long.contender.stop()]);

    const series: Series[] = [...samples].map(([label, samples]) => ({ label, samples }));
    const worstFirst = series
      .map((each) => finding(`Growth with history: ${each.label}`, medianOf(each, 'growth'), 'x', MOST_GROWTH))
      .sort((a, b) => b.value - a.value);
    const findings = worstFirst.filter(({ met }, place) => place === 0 || !met);
    return { series, shown: ['shortMs', 'longMs', 'growth'], findings };
  },
};
