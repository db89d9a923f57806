import { type Rig, report } from '../rig.ts';
import { cycle, range } from '../support/lists.ts';
import { figure } from './markdown.ts';
import type { Sample, Series } from './result.ts';

export interface Entry {
  label: string;
  warmUp?(): Promise<unknown>;
  /** Comes before each round, and is no part of it. */
  prepare?(): Promise<unknown>;
  measure(): Promise<Sample>;
}

/** Warms each up, then measures them in turns. Each round starts one further on, so that none is always first. */
export async function alternate<const Entries extends Entry[]>(
  rig: Rig,
  entries: Entries,
  rounds = rig.options.rounds,
): Promise<{ [Index in keyof Entries]: Series }> {
  for (const entry of rig.options.quick ? [] : entries) await entry.warmUp?.();
  const runs = entries.map((entry) => ({ entry, samples: [] as Sample[] }));
  for (const round of range(rounds)) {
    for (const place of range(runs.length)) {
      const { entry, samples } = cycle(runs, round + place);
      await entry.prepare?.();
      const sample = await entry.measure();
      samples.push(sample);
      const { latencies, ...metrics } = sample;
      const figures = Object.entries(metrics).map(([metric, value]) => `${metric}=${figure(value)}`);
      report(`  round ${round + 1}, ${entry.label}: ${figures.join(' ')}`);
    }
  }
  return runs.map(({ entry, samples }) => ({ label: entry.label, samples })) as { [Index in keyof Entries]: Series };
}
