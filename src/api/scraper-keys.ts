import type { Engine } from '../engine/engine.ts';
import type { OperatorKey } from '../model/operator-key.ts';
import { orLate } from '../model/or-late.ts';
import { Refusal } from '../model/refusal.ts';
import { isUnavailable } from '../store/errors.ts';
import { scopesFor } from './access.ts';

/** With the gauges' own wait, this stays within the 10 s that Prometheus gives a scrape. */
const PATIENCE_MS = 2000;

/** The keys that may scrape, as last read. A scrape must pass while MongoDB is away, or no alert could say so. */
export class ScraperKeys {
  #known: OperatorKey[] = [];

  constructor(private readonly parts: Pick<Engine, 'store' | 'recent' | 'background'>) {
    parts.background.run('reading the keys that may scrape', this.#read());
  }

  /** Any operator key, while storage answers. Undefined if it has none such. */
  async find(hash: string): Promise<OperatorKey | undefined> {
    const answered = Promise.all([this.parts.recent.operatorKeys.get(hash), this.#read()]).catch((error) => {
      if (!isUnavailable(error)) throw error;
    });
    const answer = await orLate(answered, PATIENCE_MS);
    if (answer) return answer[0];
    const known = this.#known.find((key) => key.hash === hash);
    if (!known) throw new Refusal('unavailable', 'Storage is not available just now, so this key cannot be checked.');
    return known;
  }

  async #read(): Promise<void> {
    this.#known = await this.parts.store.operatorKeys.withScopes(scopesFor('metrics'));
  }
}
