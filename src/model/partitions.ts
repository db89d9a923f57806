/** Who owns what. Endpoints hash into partitions, and each partition belongs to at most one worker. */
import { hash } from 'node:crypto';

export const PARTITIONS = 256;

/** The owner of each partition; null where there is none. */
export type Owners = (string | null)[];

export interface LiveWorker {
  _id: string;
  reachesTemporal: boolean;
  isLeaving?: boolean;
}

/** An endpoint's id ends in random digits, so those are its hash. */
export const partitionOf = (endpointId: string) => Number.parseInt(endpointId.slice(-2), 16) || 0;

/** Rendezvous hashing: a worker that comes or goes moves no partitions but its own. */
export function idealOwners(workers: LiveWorker[]): Owners {
  const staying = workers.filter(({ isLeaving }) => !isLeaving);
  // A worker without Temporal can run only the fast path, so it owns nothing while another can run both modes.
  const able = staying.some((each) => each.reachesTemporal) ? staying.filter((each) => each.reachesTemporal) : staying;
  return Array.from({ length: PARTITIONS }, (_, partition) => {
    const bids = able.map(({ _id }) => `${hash('sha1', `${_id} ${partition}`)}${_id}`);
    return bids.sort()[0]?.slice(40) ?? null;
  });
}

/** What one worker should do next. It takes only what no live worker owns, so a partition never has two. */
export function rebalance(me: string, owners: Owners, live: string[], ideal: Owners) {
  const all = [...ideal.keys()];
  return {
    release: all.filter((partition) => owners[partition] === me && ideal[partition] !== me),
    take: all.filter((partition) => ideal[partition] === me && !live.includes(owners[partition] ?? '')),
  };
}
