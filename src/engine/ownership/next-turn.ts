import type { Input } from '../../model/fast-path.ts';
import type { Standing } from '../../model/standing.ts';

/** Knows from the news whether another turn would achieve anything, so that a blocked endpoint costs nothing. */
export class NextTurn {
  /** How the last turn left the endpoint. Undefined if that is unknown. */
  #last: Standing | undefined;
  #isForced = false;
  #heardOfEvent = false;
  #heardOfOutcome = false;

  hear({ type }: Input): void {
    if (type === 'attempted') this.#heardOfOutcome = true;
    else this.#heardOfEvent = true;
  }

  /** What the last turn found no longer holds. With `force`, there is to be one whatever is heard. */
  forget({ force }: { force: boolean }): void {
    this.#isForced ||= force || this.#last?.next === 'more';
    this.#last = undefined;
  }

  isDue(maySend: boolean): boolean {
    const last = this.#last;
    if (this.#isForced || last?.next === 'more') return true;
    if (!maySend) return false;
    if (this.#heardOfEvent) return !last?.isFull || this.#heardOfOutcome;
    return this.#heardOfOutcome && last?.hasBacklog !== false;
  }

  /** What is heard during the turn counts for the next one. */
  async take(turn: () => Promise<Standing | undefined>): Promise<Standing | undefined> {
    this.#isForced = false;
    this.#heardOfEvent = false;
    this.#heardOfOutcome = false;
    this.#last = await turn();
    return this.#last;
  }
}
