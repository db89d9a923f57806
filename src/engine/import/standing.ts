/** Reads an account as an import finds it, and pairs its endpoints with the source's. */
import type { Account } from '../../model/account.ts';
import type { Endpoint } from '../../model/endpoint.ts';
import type { Baseline, EndpointBaseline, StoredImport } from '../../model/import/baseline.ts';
import type { EndpointRecord } from '../../model/import/records.ts';
import type { Engine } from '../engine.ts';

export interface Standing {
  account: Account;
  endpoints: Endpoint[];
  stored: StoredImport | null;
  baseline: Baseline | undefined;
}

export interface Pair {
  record: EndpointRecord;
  present?: Endpoint;
  last?: EndpointBaseline;
}

export async function standingOf({ store, vault }: Engine, account: Account): Promise<Standing> {
  const [endpoints, stored] = await Promise.all([store.endpoints.plain(account._id), store.imports.find(account._id)]);
  return {
    account,
    endpoints,
    stored,
    baseline: stored ? JSON.parse(vault.open(stored.sealed).toString()) : undefined,
  };
}

/** An endpoint that was written back to Svix has a new id there, and its uid or its id here as its uid. */
function withoutOurId(record: EndpointRecord): EndpointRecord {
  const { uid } = record.fields;
  return typeof uid === 'string' && uid.startsWith('we_')
    ? { ...record, fields: { ...record.fields, uid: null } }
    : record;
}

export function pairUp({ endpoints, baseline }: Standing, records: EndpointRecord[]): Pair[] {
  const lasts = new Map(Object.entries(baseline?.endpoints ?? {}));
  const linked = new Set([...lasts.values()].map(({ id }) => id));
  return records.map((record) => {
    const last = lasts.get(record.id);
    const free = endpoints.filter(({ _id }) => !linked.has(_id));
    const { uid } = record.fields;
    const present = last
      ? endpoints.find(({ _id }) => _id === last.id)
      : (free.find(({ _id, importedId }) => [_id, importedId].includes(record.id)) ??
        free.find((each) => uid && !each.importedId && [each._id, each.uid].includes(uid as string)));
    if (present) linked.add(present._id);
    return { record: withoutOurId(record), present, last };
  });
}
