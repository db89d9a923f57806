import { audienceOf, FAST } from '../contenders/audience.ts';
import type { Settings } from '../contenders/contender.ts';
import { postrider } from '../contenders/postrider.ts';
import { throughput } from '../load/entries.ts';
import { SLOW_MS } from '../receiver/protocol.ts';
import { ratio } from '../results/result.ts';
import { alternate } from '../results/rounds.ts';
import type { Scenario } from './scenario.ts';

const KEYS = 1000;

export const orderPerKey: Scenario = {
  name: 'keys',
  about: `One endpoint on the fast path, whose receiver takes ${SLOW_MS} ms. Events take turns among ${KEYS} ordering keys.`,
  async run(rig) {
    async function entryFor(ordered: Settings['ordered'], firstCount: number) {
      const audience = await audienceOf(rig, postrider(rig), { settings: { ...FAST, ordered }, size: 1 });
      const entry = throughput(rig, audience, { treatment: () => 'slow', keys: KEYS, firstCount });
      return { ...entry, label: `ordered: ${JSON.stringify(ordered)}` };
    }
    const entries = [
      await entryFor('key', 2 * KEYS),
      await entryFor(true, 60),
      await entryFor(false, 2 * KEYS),
    ] as const;
    const [byKey, inOrder, unordered] = await alternate(rig, [...entries]);
    const findings = [
      ratio('perSecond', byKey, inOrder, { atLeast: 10 }),
      ratio('perSecond', byKey, unordered, { atLeast: 0.8 }),
    ];
    return { series: [byKey, inOrder, unordered], shown: ['perSecond', 'peakRssMb'], findings };
  },
};
