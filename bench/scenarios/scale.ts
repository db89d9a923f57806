import { audienceOf, FAST } from '../contenders/audience.ts';
import { postrider } from '../contenders/postrider.ts';
import { throughput } from '../load/entries.ts';
import { figure } from '../results/markdown.ts';
import { finding, ratio, valuesOf } from '../results/result.ts';
import { alternate } from '../results/rounds.ts';
import type { Rig } from '../rig.ts';
import { KEYED_CALLERS } from './crowd.ts';
import type { Scenario } from './scenario.ts';

/** An installation of its own, so that it inherits no other's memory or data. */
async function crowdOf(rig: Rig, size: number, active: number) {
  const all = await audienceOf(rig, postrider(rig, `scale-${size}`), { settings: FAST, size, accountEach: true });
  const label = `${figure(size)} endpoints, ${figure(active)} active`;
  return { ...all, label, endpoints: all.endpoints.slice(0, active) };
}

export const scale: Scenario = {
  name: 'scale',
  about: 'As `crowd`, on an installation with ten times the endpoints of another, and twice as many of them active.',
  async run(rig) {
    const { crowd } = rig.options;
    const sides = await Promise.all([crowdOf(rig, crowd / 2, crowd / 2), crowdOf(rig, crowd * 5, crowd)]);
    const series = await alternate(rig, [
      throughput(rig, sides[0], KEYED_CALLERS),
      throughput(rig, sides[1], KEYED_CALLERS),
    ]);
    await Promise.all(sides.map(({ contender }) => contender.stop()));
    const [small, large] = series;
    const peaks = valuesOf(large, 'peakRssMb');
    const peak = peaks.length > 0 ? Math.max(...peaks) : Number.NaN;
    const findings = [
      ratio('cpu', large, small, { atMost: 1.3 }),
      finding(`The worker's highest RSS: ${large.label}`, peak, ' MB', { atMost: 400 }),
    ];
    return { series, shown: ['perSecond', 'peakRssMb', 'cpu'], findings };
  },
};
