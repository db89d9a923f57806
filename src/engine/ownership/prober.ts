import { clock } from '../../model/clock.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import { byId } from '../../model/lists.ts';
import { isProbed, nextProbeTime } from '../../model/outage.ts';
import { PARTITIONS } from '../../model/partitions.ts';
import { askedWaitMs } from '../../model/room.ts';
import type { Store } from '../../store/store.ts';
import type { Attempts } from '../sending/attempts.ts';
import type { Turns } from '../sending/turns.ts';
import type { Background } from '../support/background.ts';
import type { Owner } from './owner.ts';

/** With a pass every half second, a worker makes up to 100 probes a second. Past that, they come later. */
const MOST_PER_PASS = 50;

interface Dependencies {
  store: Store;
  attempts: Attempts;
  turns: Turns;
  owner: Owner;
  partitions: { owns(endpointId: string): boolean; size: number };
  heartbeat: { workerId: string };
  background: Background;
}

function timeOfNext(endpoint: Endpoint, now: Date): Date | null {
  if (!isProbed(endpoint)) return null;
  return askedWaitMs(endpoint) > 0 ? (endpoint.notBefore as Date) : nextProbeTime(endpoint, now);
}

/** Gives the endpoints that have no unfinished delivery to try. */
async function tryHeld({ store, attempts, background }: Dependencies, endpoints: Endpoint[]): Promise<Endpoint[]> {
  const next = byId(await store.openDeliveries.nextToProbe(endpoints.map(({ _id }) => _id)));
  return endpoints.filter(({ _id: endpoint, account }) => {
    const held = next.get(endpoint);
    const isUnderWay = Number(held?.claimedUntil) > clock.now();
    if (held && !isUnderWay)
      background.run('probing', attempts.attempt({ _id: held.delivery, account, endpoint }, { isProbe: true }));
    return !held;
  });
}

/**
 * Makes the probes of paused endpoints that are due. Temporal has no part in them, so that thousands of dead endpoints
 * cost it nothing until one comes back.
 */
export async function probeDue(parts: Dependencies): Promise<void> {
  const { store, turns, owner, partitions, heartbeat } = parts;
  if (partitions.size === 0) return;
  const { workerId } = heartbeat;
  const now = clock.date();
  const ofAll = await store.endpoints.acrossAccounts.due(
    'probeAt',
    now,
    Math.ceil((MOST_PER_PASS * PARTITIONS) / partitions.size),
  );
  const due = ofAll.filter(({ _id }) => partitions.owns(_id));
  if (due.length === 0) return;
  const taken = await store.writeEach(
    due.map((each) => store.endpoints.acrossAccounts.takingProbe(each, timeOfNext(each, now))),
  );
  const mine = due.filter((endpoint, index) => taken[index] && isProbed(endpoint) && askedWaitMs(endpoint) === 0);

  const keyed = mine.filter(({ ordered }) => ordered === 'key');
  const withNoneHeld = await tryHeld(
    parts,
    mine.filter(({ ordered }) => ordered !== 'key'),
  );
  const wantingOne = [...keyed, ...withNoneHeld];
  if (wantingOne.length === 0) return;
  const takeOne = async (endpoint: Endpoint) => {
    // What was sent just before the pause must be in the log first.
    await owner.close(endpoint._id);
    await turns.takeForProbe(workerId, endpoint);
  };
  await Promise.all(wantingOne.map(takeOne));
  await tryHeld(parts, wantingOne);
}
