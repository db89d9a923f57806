import type { DeliveryWorkflows } from '../src/engine/sending/delivery-workflows.ts';
import type { AccountKey } from '../src/model/ids.ts';

export const signAndPostActivity =
  (workflows: DeliveryWorkflows) =>
  ({ account, endpoint, id }: { account: string; endpoint: string; id: string }) =>
    workflows.attemptForWorkflow({ _id: id, account: account as AccountKey, endpoint });
