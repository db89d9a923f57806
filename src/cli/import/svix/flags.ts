import type { ImportFlags } from '../target.ts';

export interface SvixFlags extends ImportFlags {
  from: string;
  token: string;
  app?: string[];
  appsFile?: string;
  messagesSince?: Date;
  reverse?: boolean;
}
