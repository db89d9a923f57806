/** What a caller is shown. A URL can be a credential, so every route that takes a key without `manage` goes through these. */

import type { Addressed } from '../engine/queries/delivery-log.ts';
import { maskedDelivery, maskedEndpoint } from '../engine/queries/masked.ts';
import type { Account } from '../model/account.ts';
import type { Endpoint } from '../model/endpoint.ts';
import { type Caller, may } from './access.ts';

export const seesSecrets = (caller: Caller) =>
  may(caller, 'manage') || caller.key?.capabilities?.includes('read_secrets') === true;

export const endpointSeenBy = (caller: Caller, endpoint: Endpoint) =>
  seesSecrets(caller) ? endpoint : maskedEndpoint(endpoint);

export const deliverySeenBy = <Row extends Addressed>(caller: Caller, delivery: Row) =>
  seesSecrets(caller) ? delivery : maskedDelivery(delivery);

/** An account's `metadata` is the operator's note about its customer. */
export const accountSeenBy = ({ operator }: Caller, account: Account): Account =>
  operator ? account : { ...account, metadata: undefined };
