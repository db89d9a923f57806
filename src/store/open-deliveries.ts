import type { Filter, UpdateFilter } from 'mongodb';
import { clock } from '../model/clock.ts';
import { type Attempt, type Delivery, KEPT_ATTEMPTS, type Status } from '../model/delivery.ts';
import { byId } from '../model/lists.ts';
import type { OpenCounts } from '../model/room.ts';
import { OPEN } from './deliveries.ts';
import { IS_SET, NEWEST_FIRST, type Table } from './table.ts';
import type { Tx, Write } from './transaction.ts';

export type DeliveryRef = Pick<Delivery, '_id' | 'account' | 'accountId' | 'endpoint' | 'eventIds' | 'eventType'>;
export type OpenDelivery = Pick<Delivery, '_id' | 'endpoint' | 'tries' | 'nextAttemptAt' | 'orderingKey'>;
export type OverdueDelivery = DeliveryRef & Pick<Delivery, 'claim' | 'nextAttemptAt' | 'hasWorkflow'>;

export interface DeliveryUpdate {
  /** As it was read. */
  delivery: Delivery;
  change: Partial<Delivery>;
  attempt?: Attempt | undefined;
}

const REF = { account: 1, accountId: 1, endpoint: 1, eventType: 1, eventIds: { $slice: 1 } };

/** What senders need of deliveries. They work for all accounts at once, on ids that came from a queue or a mark. */
export function openDeliveryStore(table: Table<Delivery>) {
  const { rows } = table;

  const newest = (endpoint: string, status: Status, tx?: Tx) =>
    rows.findOne<Pick<Delivery, 'createdAt' | 'attempts'>>(
      { endpoint, status },
      { hint: 'by_endpoint', sort: NEWEST_FIRST, projection: { createdAt: 1, attempts: { $slice: -1 } }, session: tx },
    );

  /** When the receiver accepted the newest delivery that it did accept; 0 if there is none. */
  async function acceptedAt(endpoint: string, tx?: Tx): Promise<number> {
    const [attempt] = (await newest(endpoint, 'sent', tx))?.attempts ?? [];
    return attempt ? attempt.startedAt.getTime() + attempt.durationMs : 0;
  }

  return {
    /** Each with its latest attempt only. */
    withIds: (ids: string[], tx?: Tx) => table.withIds(ids, { projection: { attempts: { $slice: -1 } }, session: tx }),

    ofEndpoints: (endpointIds: string[]) =>
      rows
        .find({ endpoint: { $in: endpointIds }, status: OPEN }, { hint: 'by_endpoint', batchSize: 5000 })
        .project<OpenDelivery>({ endpoint: 1, tries: 1, nextAttemptAt: 1, orderingKey: 1 })
        .toArray(),

    acceptedAt,

    /** When the newest delivery that waits for a retry was made; 0 if there is none. */
    failedFirstAt: async (endpoint: string) => Number((await newest(endpoint, 'retrying'))?.createdAt ?? 0),

    /** The ids of two that have failed, which is enough to tell whether more than one has. */
    twoThatFailed: (endpoint: string, tx: Tx) =>
      rows
        .find({ endpoint, status: OPEN, tries: { $gt: 0 } }, { hint: 'by_endpoint', limit: 2, session: tx })
        .project<{ _id: string }>({ _id: 1 })
        .map(({ _id }) => _id)
        .toArray(),

    /** Of each endpoint's unfinished deliveries, the held one with the fewest tries, or else any. */
    nextToProbe: (endpointIds: string[]) =>
      rows
        .aggregate<{ _id: string; delivery: string; claimedUntil: Date | null }>(
          [
            { $match: { endpoint: { $in: endpointIds }, status: OPEN } },
            { $project: { endpoint: 1, status: 1, tries: 1, 'claim.until': 1 } },
            { $sort: { status: 1, tries: 1, _id: 1 } },
            { $group: { _id: '$endpoint', delivery: { $first: '$_id' }, claimedUntil: { $max: '$claim.until' } } },
          ],
          { hint: 'by_endpoint' },
        )
        .toArray(),

    /** From the index alone, in which a retry that is under way looks like a first attempt. */
    async countsOf(endpointIds: string[]): Promise<Map<string, OpenCounts>> {
      const countOf = (test: object) => ({ $sum: { $cond: [test, 1, 0] } });
      const counts = {
        first: countOf({ $eq: ['$status', 'pending'] }),
        later: countOf({ $ne: ['$status', 'pending'] }),
      };
      const pipeline = [
        { $match: { endpoint: { $in: endpointIds }, status: OPEN } },
        { $group: { _id: '$endpoint', ...counts } },
      ];
      const groups = await rows.aggregate<OpenCounts & { _id: string }>(pipeline, { hint: 'by_endpoint' }).toArray();
      return byId(groups);
    },

    /** Holds only if nothing changed, claimed or tried the delivery since it was read. */
    updating({ delivery: { _id, wakes, tries, claim }, change, attempt }: DeliveryUpdate): Write {
      const unchanged: Filter<Delivery> = { _id, wakes, tries, 'claim.token': claim?.token ?? null };
      const push = attempt && { $push: { attempts: { $each: [attempt], $slice: -KEPT_ATTEMPTS } } };
      return table.update(unchanged, { $set: change, ...push } as UpdateFilter<Delivery>);
    },

    overdue: (limit: number, { onlyInline = false } = {}) =>
      rows
        .find(
          { checkAt: { ...IS_SET, $lte: clock.date() }, ...(onlyInline && { hasWorkflow: { $exists: false } }) },
          { hint: 'marked', sort: { checkAt: 1 }, limit },
        )
        .project<OverdueDelivery>({ ...REF, claim: 1, nextAttemptAt: 1, hasWorkflow: 1 })
        .batchSize(limit + 1)
        .toArray(),

    /** Moves overdue marks on. Gives how many it moved, which is none if another worker was first. */
    postpone: (ids: string[], checkAt: Date, postponedBy: string) =>
      table.setUnlessBusy(ids, { checkAt: { $lte: clock.date() } }, { checkAt, postponedBy }),

    /** Makes due what a dead worker had claimed, or had put off in order to see to it. */
    async takeBackFrom(worker: string): Promise<void> {
      const now = clock.date();
      const change = (filter: object, fields: object) =>
        rows.updateMany({ checkAt: IS_SET, ...filter }, { $set: { checkAt: now, ...fields } }, { hint: 'marked' });
      await change({ 'claim.worker': worker }, { 'claim.until': now });
      await change({ postponedBy: worker, nextAttemptAt: { $lte: now } }, {});
    },
  };
}
