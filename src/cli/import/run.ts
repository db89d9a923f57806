import { isDeepStrictEqual } from 'node:util';
import { Refused, type SvixApi } from './svix-api.ts';

export type Result = 'created' | 'updated' | 'unchanged' | 'left out';

export interface Problem {
  about: string;
  problem: string;
  advice: string;
}

/** What the steps of one import share. */
export class Run {
  readonly problems: Problem[] = [];
  readonly counts = Object.fromEntries(
    ['event types', 'applications', 'endpoints'].map((kind) => [
      kind,
      { created: 0, updated: 0, unchanged: 0, 'left out': 0 },
    ]),
  ) as Record<'event types' | 'applications' | 'endpoints', Record<Result, number>>;

  constructor(
    readonly source: SvixApi,
    readonly target: SvixApi,
    readonly isDry: boolean,
  ) {}

  /** Gives the refusal, if there was one. A dry run sends nothing. */
  async write(method: string, path: string, body: object): Promise<Refused | undefined> {
    try {
      if (!this.isDry) await this.target.call(method, path, body);
      return undefined;
    } catch (error) {
      if (error instanceof Refused) return error;
      throw error;
    }
  }
}

/** Those of the wanted fields that are otherwise now. Undefined if there are none. */
export function changesTo<Fields extends object>(present: Fields, wanted: Fields): Partial<Fields> | undefined {
  const changed = Object.entries(wanted).filter(
    ([name, value]) => !isDeepStrictEqual(present[name as keyof Fields], value),
  );
  return changed.length > 0 ? (Object.fromEntries(changed) as Partial<Fields>) : undefined;
}

export interface Throttled {
  rateLimit?: number | null;
  throttleRate?: number | null;
}

export const rateOf = ({ throttleRate, rateLimit }: Throttled) => throttleRate || rateLimit || null;
