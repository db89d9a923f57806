import { FAST } from '../contenders/audience.ts';
import { throughput } from '../load/entries.ts';
import { SLOW_MS } from '../receiver/protocol.ts';
import { comparison } from './compare.ts';

const fast = () => ({ settings: FAST });
const fastUnordered = () => ({ settings: { ...FAST, ordered: false as const } });

export const bulk = comparison({
  name: 'bulk',
  about: 'One account on the fast path. Events are published 100 a call by 4 callers.',
  plan: fast,
  entry: throughput,
  ratios: { perSecond: { atLeast: 3 } },
});

export const single = comparison({
  name: 'single',
  about: 'One account on the fast path. Events are published one a call by 64 callers.',
  plan: fast,
  entry: (rig, audience) => throughput(rig, audience, { perCall: 1, callers: 64 }),
  ratios: { perSecond: { atLeast: 2 } },
});

/** One in each twenty, at a place that moves on, so that every endpoint has its share. */
const oneInTwentyFails = (index: number) => (index % 20 === Math.floor(index / 20) % 20 ? 'fail-once' : 'answer');

export const failures = comparison({
  name: 'failures',
  about: 'As `bulk`, unordered. 5% of first attempts get a 500, and go again a second later. That wait is in the time.',
  plan: fastUnordered,
  entry: (rig, audience) => throughput(rig, audience, { treatment: oneInTwentyFails, firstCount: 400 }),
  ratios: { perSecond: { atLeast: 1.5 } },
});

export const bulkOfWorkflows = comparison({
  name: 'default-bulk',
  about: 'One account with a workflow for each delivery. The target is against the Postrider of `--against`.',
  plan: () => ({}),
  // One caller, since the textbook sender keeps order only among calls that do not overlap.
  entry: (rig, audience) => throughput(rig, audience, { callers: 1, firstCount: 16 }),
  ratios: { perSecond: { atLeast: 1 } },
  baseline: 'other',
});

export const largeEvents = comparison({
  name: 'large-events',
  about: 'As `bulk`, with events of 500 KB, 10 a call.',
  plan: fast,
  entry: (rig, audience) => throughput(rig, audience, { bytes: 500_000, perCall: 10, firstCount: 20 }),
  ratios: { perSecond: undefined },
  alsoShown: ['peakRssMb'],
});

export const slowReceiver = comparison({
  name: 'slow-receiver',
  about: `As \`bulk\`, with a receiver that takes ${SLOW_MS} ms. Order is the limit here, and BullMQ keeps none.`,
  plan: fast,
  entry: (rig, audience) => throughput(rig, audience, { treatment: () => 'slow' }),
  ratios: { perSecond: undefined },
});
