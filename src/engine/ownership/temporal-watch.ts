import { orLate } from '../../model/or-late.ts';
import type { Background } from '../support/background.ts';

const ASK_EVERY_MS = 2000;
const PATIENCE_MS = 2500;

/** Knows whether this worker reaches Temporal. One that does not hands its partitions to any that does. */
export class TemporalWatch {
  isAway = false;

  constructor(private readonly parts: { ping(): Promise<unknown>; background: Background }) {}

  start(onChange: () => Promise<unknown>): void {
    const { ping, background } = this.parts;
    background.every(ASK_EVERY_MS, 'watching Temporal', async () => {
      const wasAway = this.isAway;
      this.isAway = !(await orLate(ping().then(Boolean), PATIENCE_MS).catch(() => false));
      if (wasAway !== this.isAway) background.run('noting whether Temporal answers', onChange());
    });
  }
}
