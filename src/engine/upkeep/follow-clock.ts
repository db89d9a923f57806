import type { Logger } from 'pino';
import { clock } from '../../model/clock.ts';
import type { Store } from '../../store/store.ts';
import type { Meter } from '../meter.ts';
import type { Background } from '../support/background.ts';

const READ_EVERY_MS = 5000;
/** Less than this is drift. */
const JUMP_MS = 1000;

/** Keeps this process's clock on MongoDB's, which it was set to when the store opened. */
export function followClock(parts: { store: Store; meter: Meter; background: Background; log: Logger }): void {
  const { store, meter, background, log } = parts;
  background.every(READ_EVERY_MS, "reading MongoDB's clock", async () => {
    const movedMs = clock.correct(await store.readClock());
    if (Math.abs(movedMs) < JUMP_MS) return;
    meter.clockJumps.inc();
    log.warn({ seconds: Math.round(movedMs / 1000) }, "MongoDB's clock has jumped, or this machine was asleep");
  });
}
