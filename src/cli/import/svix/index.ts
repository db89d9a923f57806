import { webUrl } from '../../connect.ts';
import { selectedNames } from '../selection.ts';
import { SvixApi } from './api.ts';
import type { SvixFlags } from './flags.ts';
import { Forward } from './forward.ts';
import { Reverse } from './reverse.ts';

export async function importSvix(flags: SvixFlags): Promise<void> {
  const api = new SvixApi(webUrl(flags.from, '--from'), flags.token);
  const names = await selectedNames(flags.app, flags.appsFile);
  const job = flags.reverse ? new Reverse(api, flags) : new Forward(api, flags);
  await job.report.around(() => job.run(names), job.progress);
}
