import { OPERATOR_ACCOUNT } from '../../model/account.ts';
import { ENDPOINT_KINDS } from '../../model/endpoint.ts';
import { type FleetAction, pausesActedOn, type Selection } from '../../model/operation.ts';
import { invalid } from '../../model/refusal.ts';
import type { Candidate } from '../../store/fleet.ts';
import { accountNamed } from '../control/accounts.ts';
import type { Engine } from '../engine.ts';
import { findTroubled } from '../queries/troubled.ts';

const PAGE = 500;

async function accountsNamed({ store }: Engine, names: string[]) {
  const accounts = await store.accounts.named(names);
  const unknown = names.findIndex((name) => !accounts.has(name));
  if (unknown !== -1) throw invalid(`select.accounts[${unknown}]`, 'names no account');
  return [...accounts.values()].map(({ _id }) => _id);
}

async function failureTest({ store }: Engine, { error, failed_since: since }: Selection) {
  if (!error && !since) return () => true;
  const failedEarlier = new Set(since && (await store.fleet.withFailuresSince(since, error)));
  return ({ _id, lastFailure: last }: Candidate) =>
    failedEarlier.has(_id) || Boolean(last && last.error === (error ?? last.error) && last.at >= (since ?? last.at));
}

async function attentionTest(engine: Engine, { needs_attention: isWanted }: Selection) {
  if (isWanted === undefined) return () => true;
  const troubled = new Set((await findTroubled(engine, 'all')).map(({ _id }) => _id));
  return ({ _id }: Candidate) => troubled.has(_id) === isWanted;
}

/** The endpoints that match every part of the selection, a page at a time. */
export async function* selectedEndpoints(engine: Engine, action: FleetAction, select: Selection) {
  const candidates = await engine.store.fleet.candidates({
    // Where alerts go follows the alerts, and takes no replay of a span.
    kinds: action === 'replay' || action === 'update' ? ['endpoint'] : [...ENDPOINT_KINDS],
    pauses: pausesActedOn(action, select),
    accounts: select.accounts && (await accountsNamed(engine, select.accounts)),
    // Pausing everything must not silence the operator's own pager.
    except: (await accountNamed(engine, OPERATOR_ACCOUNT))._id,
    host: select.host,
  });
  const ids = candidates
    .filter(await failureTest(engine, select))
    .filter(await attentionTest(engine, select))
    .map(({ _id }) => _id);
  for (let from = 0; from < ids.length; from += PAGE)
    yield await engine.store.endpoints.table.withIds(ids.slice(from, from + PAGE));
}
