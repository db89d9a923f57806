import type { AttemptError, Delivery } from '../model/delivery.ts';
import type { Endpoint, EndpointKind, PauseReason } from '../model/endpoint.ts';
import { urlsAt } from '../model/host-pattern.ts';
import type { AccountKey } from '../model/ids.ts';
import { FAILURE } from './deliveries.ts';
import type { Table } from './table.ts';

interface Criteria {
  kinds: EndpointKind[];
  /** Without it, those of every account but `except`. */
  accounts: AccountKey[] | undefined;
  except: AccountKey;
  pauses: (PauseReason | null)[];
  host: string | undefined;
}

export type Candidate = Pick<Endpoint, '_id' | 'lastFailure'>;

/** The reads that pick endpoints across accounts, for an operation. */
export const fleetStore = (endpoints: Table<Endpoint>, deliveries: Table<Delivery>) => ({
  candidates: ({ kinds, accounts, except, pauses, host }: Criteria) =>
    endpoints.rows
      .find({
        ...{ account: accounts ? { $in: accounts } : { $ne: except }, deletedAt: null, kind: { $in: kinds } },
        ...{ pausedReason: { $in: pauses }, url: host === undefined ? undefined : urlsAt(host) },
      })
      .hint(accounts ? 'by_account' : 'all')
      .project<Candidate>({ lastFailure: 1 })
      .toArray(),

  /** The endpoints of the deliveries that were made since then, have failed, and have not been sent or skipped. */
  withFailuresSince: (since: Date, error: AttemptError | undefined) =>
    deliveries.rows
      .aggregate<{ _id: string }>(
        [
          { $match: { status: FAILURE, createdAt: { $gte: since }, 'attempts.error': error } },
          { $group: { _id: '$endpoint' } },
        ],
        { hint: 'failures' },
      )
      .map(({ _id }) => _id)
      .toArray(),
});
