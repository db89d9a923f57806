import type { Db } from 'mongodb';
import type { Account } from '../../src/model/account.ts';
import { newAccountKey, newEndpointId } from '../../src/model/ids.ts';
import { until } from './clock.ts';

export interface Clone {
  /** The original's account, or a new one. */
  accountId: string;
  /** Stored fields in which it differs from the original. */
  fields: object;
}

/**
 * Copies a new endpoint in Postrider's database, and gives the copies' ids. Thousands take seconds this way, where the
 * API would start a workflow for each. A copy's workflow is started when it is first needed.
 */
export async function cloneEndpoint(db: Db, id: string, clones: Clone[]): Promise<string[]> {
  if (clones.length === 0) return [];
  const endpoints = db.collection<{ _id: string; accountId?: string }>('endpoints');
  const accounts = db.collection<Account>('accounts');
  // This goes once its workflow has started.
  const atRest = { _id: id, dueAt: { $exists: false } };
  await until('the new endpoint is at rest', async () => (await endpoints.countDocuments(atRest)) > 0);
  const endpoint = await endpoints.findOne({ _id: id });
  const account = await accounts.findOne({ id: endpoint?.accountId });
  if (!account) throw new Error(`There is no endpoint ${id} to copy.`);

  const newIds = new Set(clones.map(({ accountId }) => accountId).filter((each) => each !== account.id));
  const newAccounts = [...newIds].map((each) => ({ ...account, _id: newAccountKey(), id: each }));
  const keys = new Map([account, ...newAccounts].map((each) => [each.id, each._id]));
  const copies = clones.map(({ accountId, fields }) => ({
    ...{ ...endpoint, ...fields },
    ...{ _id: newEndpointId(), account: keys.get(accountId), accountId },
  }));
  if (newAccounts.length > 0) await accounts.insertMany(newAccounts);
  await endpoints.insertMany(copies);
  await accounts.updateOne({ _id: account._id }, { $inc: { routesVersion: 1 } });
  return copies.map(({ _id }) => _id);
}
