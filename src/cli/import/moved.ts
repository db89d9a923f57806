import { type ApiOptions, connect } from '../connect.ts';
import { UsageError } from '../failure.ts';
import { printJson, printResult, printTable } from '../output.ts';
import { selectedNames } from './selection.ts';
import { accountStates } from './target.ts';

export async function moved(given: string[], options: ApiOptions & { undo?: true; accountsFile?: string }) {
  const client = connect({ ...options, account: undefined });
  const names = await selectedNames(given.length > 0 ? given : undefined, options.accountsFile);
  if (!names && options.undo) throw new UsageError('--undo needs an account.');
  for (const id of names ?? []) {
    const result = await client.request('PUT /v1/accounts/{id}/moved', {
      path: { id },
      body: { moved: !options.undo },
    });
    printResult(options, result, `Imports ${result.moved ? 'now leave' : 'no longer leave'} ${result.id} alone.`);
  }
  if (names) return;
  const states = (await accountStates(client)).filter((state) => state.moved);
  if (options.json) for (const state of states) printJson(state);
  else printTable([['ID', 'UID', 'NAME'], ...states.map(({ id, uid, name }) => [id, uid, name])]);
}
