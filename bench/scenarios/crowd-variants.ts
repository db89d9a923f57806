import { audienceOf, FAST } from '../contenders/audience.ts';
import { postrider } from '../contenders/postrider.ts';
import { throughput } from '../load/entries.ts';
import { inTurn, measureFlood } from '../load/measure.ts';
import { ratio } from '../results/result.ts';
import { alternate } from '../results/rounds.ts';
import type { Rig } from '../rig.ts';
import { KEYED_CALLERS } from './crowd.ts';
import type { Scenario } from './scenario.ts';

const planOf = ({ options }: Rig) => ({ settings: FAST, size: options.crowd, accountEach: true });

export const crowdOnFourProcesses: Scenario = {
  name: 'crowd-2x2',
  about: 'As `crowd`, with two APIs and two workers. Each call goes to either API at random.',
  async run(rig) {
    const plain = await audienceOf(rig, postrider(rig), planOf(rig));
    const doubled = { ...(await audienceOf(rig, postrider(rig, 'doubled', {}, 2), planOf(rig))), label: 'Two of each' };
    const series = await alternate(rig, [
      throughput(rig, plain, KEYED_CALLERS),
      throughput(rig, doubled, KEYED_CALLERS),
    ]);
    await doubled.contender.stop();
    return { series, shown: ['perSecond'], findings: [ratio('perSecond', series[1], series[0], { atLeast: 0.7 })] };
  },
};

export const coldCrowd: Scenario = {
  name: 'crowd-cold',
  about: 'As `crowd`, but each account gets one event, and no process has anything of it in memory.',
  async run(rig) {
    const plan = planOf(rig);
    const warm = await audienceOf(rig, postrider(rig), plan);
    let round = 0;
    async function measureCold() {
      const cold = await audienceOf(rig, postrider(rig), { ...plan, purpose: `cold ${round++}` });
      await rig.settle();
      return measureFlood(rig, cold, plan.size, KEYED_CALLERS);
    }
    const measureWarm = () => inTurn(rig, warm, () => measureFlood(rig, warm, plan.size, KEYED_CALLERS));
    const series = await alternate(rig, [
      { label: 'Warm', warmUp: measureWarm, measure: measureWarm },
      { label: 'Cold', warmUp: measureCold, measure: measureCold },
    ]);
    return { series, shown: ['perSecond'], findings: [ratio('perSecond', series[1], series[0], { atLeast: 0.7 })] };
  },
};
