import type { Standing } from '../activities/index.ts';

export interface EndpointInput {
  account: string;
  /** The rest is carried over from the previous run. */
  signalCount?: number;
  report?: Standing | undefined;
  woken?: boolean;
}
