import type { Filter, UpdateFilter } from 'mongodb';
import { clock } from '../model/clock.ts';
import { GRACE_MS } from '../model/delivery.ts';
import type { Endpoint, EndpointRef } from '../model/endpoint.ts';
import { type AccountKey, randomHex } from '../model/ids.ts';
import { LOCK, type Table } from './table.ts';
import type { Tx, Write } from './transaction.ts';

/** A lease outlasts this only while its holder's heartbeat goes on. */
export const LEASE_MS = 8000;
/** How long a workflow has to begin the drain that it was asked for. */
const RESERVED_MS = 4000;
/** Only a process that dies in the middle of a change leaves its announcement standing for so long. */
const CHANGE_MS = 15_000;

/** Within the socket's timeout, so that a write which its caller has given up on does not go on using MongoDB. */
const OF_ACCOUNT = { hint: 'by_account', maxTimeMS: 25_000 };

/** Who asks for a lease. */
export type Taker = 'worker' | 'workflow' | 'sweep' | 'probe';

export type OverdueEndpoint = EndpointRef & Pick<Endpoint, 'held' | 'reservedUntil' | 'workflow_per'>;

/** How a drain leaves an endpoint. */
export interface Leaving {
  /** When the sweep should look at it next. Without this, the mark is cleared. */
  checkInMs?: number;
  /** Keeps the lease for the endpoint's workflow. */
  reserve?: boolean;
  /** The mark is far off, so like clearing it, this must not hide one that the drain has not seen. */
  isResting?: boolean;
  parkedThrough?: number | null;
}

const fromNow = (ms: number, now = clock.now()) => new Date(now + ms);

/** An update that also marks the endpoint as needing a drain. */
export const marking = (change: Partial<Endpoint>, counters: object = {}, now = clock.now()) =>
  ({
    $set: { ...change, stalled: false },
    $inc: { ...counters, wakes: 1 },
    $min: { dueAt: fromNow(GRACE_MS, now) },
  }) as UpdateFilter<Endpoint>;

/** What one log transaction does to an endpoint. */
export interface EndpointUpdate {
  change: Partial<Endpoint>;
  marked: boolean;
  revised: boolean;
  leaving?: Leaving;
}

/** Always a write, even with nothing to change: that is what makes the transaction conflict with a takeover. */
function updateOf({ change, marked, revised, leaving }: EndpointUpdate, now: number): UpdateFilter<Endpoint> {
  const counters = { locks: 1, ...(revised && { revision: 1 }) };
  if (!leaving) return marked ? marking(change, counters, now) : { $set: change, $inc: counters };
  const checkInMs = leaving.reserve ? RESERVED_MS : (leaving.checkInMs ?? (marked ? GRACE_MS : undefined));
  const dueAt = checkInMs === undefined ? undefined : fromNow(checkInMs, now);
  return {
    $set: { ...change, held: false, dueAt, reservedUntil: leaving.reserve ? dueAt : undefined },
    $inc: { ...counters, ...(marked && { wakes: 1 }) },
    $unset: { holder: true, takenBy: true, ...(!dueAt && { dueAt: true }) },
  };
}

const MARKED = { dueAt: { $exists: true } };
/**
 * A lease or a reservation that runs out is the sweep's to take over. Anyone else who moved its mark on would make the
 * endpoint wait all over again.
 */
const LEASED = { ...MARKED, held: true };
const RESERVED = { ...MARKED, reservedUntil: { $exists: true } };

/** Whether an overdue endpoint is one of those: its holder or its workflow has not come back to it. */
export const needsTakeover = ({ held, reservedUntil }: OverdueEndpoint) => held || reservedUntil !== undefined;

function takeableBy(taker: Taker, now: Date): Filter<Endpoint> {
  if (taker === 'sweep') return { dueAt: { $lte: now } };
  if (taker === 'workflow') return { held: false, workflow_per: 'delivery' };
  if (taker === 'probe') return { held: false, pausedReason: 'exhausted', dueAt: { $exists: false } };
  const pausedAndUnchanged = { pausedReason: { $type: 'string' }, dueAt: { $exists: false } } as const;
  return { held: false, $nor: [RESERVED, pausedAndUnchanged] };
}

/** The part of an endpoint's document that says who drains it and whether anyone must. */
export function leaseStore(table: Table<Endpoint>) {
  const { rows } = table;

  return {
    /** Gives those of the endpoints that it could take. */
    async take(ids: string[], taker: Taker, holder: string): Promise<Endpoint[]> {
      const takenBy = randomHex(12);
      const takeable = takeableBy(taker, clock.date());
      const update: UpdateFilter<Endpoint> = {
        $inc: { term: 1 },
        $set: { held: true, holder, takenBy, stalled: false, dueAt: fromNow(LEASE_MS) },
        $unset: { reservedUntil: true },
      };
      if (ids.length === 1) {
        const options = { hint: { _id: 1 }, returnDocument: 'after' } as const;
        const taken = await rows.findOneAndUpdate({ _id: ids[0], ...takeable }, update, options);
        return taken ? [taken] : [];
      }
      const among = { _id: { $in: ids } };
      const { matchedCount } = await rows.updateMany({ ...among, ...takeable }, update, { hint: '_id_' });
      if (matchedCount === 0) return [];
      return rows.find({ ...among, takenBy }, { hint: '_id_', batchSize: ids.length + 1 }).toArray();
    },

    renew: (ids: string[], holder: string) => table.setUnlessBusy(ids, { holder }, { dueAt: fromNow(LEASE_MS) }),

    withIds: (ids: string[], tx?: Tx) => table.withIds(ids, { session: tx }),

    /** Endpoints that get the same update share a statement. */
    updating(updates: Map<string, EndpointUpdate>): Write[] {
      const now = clock.now();
      const alike = new Map<string, { update: EndpointUpdate; ids: string[] }>();
      for (const [id, update] of updates) {
        const shape = JSON.stringify(update);
        if (!alike.get(shape)?.ids.push(id)) alike.set(shape, { update, ids: [id] });
      }
      return [...alike.values()].map(({ update, ids }) => table.updateOfIds(ids, updateOf(update, now)));
    },

    noteReported: (id: string, reportedStatus: string) => rows.updateOne({ _id: id }, { $set: { reportedStatus } }),

    /** A new endpoint's workflow has started. Its mark goes, unless anything else has happened to it. */
    noteStarted: (id: string, reportedStatus: string) =>
      rows.updateOne({ _id: id, term: 0, wakes: 0 }, { $set: { reportedStatus }, $unset: { dueAt: true } }),

    /** Outside a transaction, where a write waits for a row's lock instead of failing. */
    announceChange: (account: AccountKey) =>
      rows.updateMany({ account }, { $set: { changingUntil: fromNow(CHANGE_MS) } }, OF_ACCOUNT),

    withdrawChange: (account: AccountKey) =>
      rows.updateMany({ account }, { $unset: { changingUntil: true } }, OF_ACCOUNT),

    locking: (ids: string[]): Write => table.updateOfIds(ids, LOCK),

    /** Locks all of an account's endpoints, which ends the announcement once the transaction commits. */
    lockingAll: (account: AccountKey): Write =>
      table.updateOfAll({ account }, { $inc: { locks: 1 }, $unset: { changingUntil: true } }),

    acrossAccounts: {
      /** Marked for now or earlier, and not held by one of these workers. */
      overdue: (liveWorkers: string[], limit: number, { onlyFastPath = false } = {}) =>
        rows
          .find(
            {
              dueAt: { $lte: clock.date() },
              holder: { $nin: liveWorkers },
              ...(onlyFastPath && { workflow_per: 'failure' }),
            },
            { hint: 'marked', limit },
          )
          .sort({ dueAt: 1 })
          .project<OverdueEndpoint>({ account: 1, accountId: 1, kind: 1, held: 1, reservedUntil: 1, workflow_per: 1 })
          .toArray(),

      /** Moves their marks on, so that they do not hide those behind them while they wait for a drain. */
      postpone: (ids: string[], ms: number) =>
        table.setUnlessBusy(
          ids,
          { $nor: [{ dueAt: { $gt: clock.date() } }, LEASED, RESERVED] },
          { dueAt: fromNow(ms) },
        ),
    },
  };
}
