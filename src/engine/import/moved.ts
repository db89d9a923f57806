import { newAuditEntry } from '../../model/audit.ts';
import { found } from '../../model/refusal.ts';
import type { Engine } from '../engine.ts';

/** Marks an account as switched, or takes the mark off, which also works once it is deleted. Gives its id. */
export async function setMoved({ store, author }: Engine, name: string, isMoved: boolean): Promise<string> {
  return store.transaction(async (tx) => {
    const account = (await store.accounts.named([name], tx)).get(name);
    const id = found(account?.id ?? ((await store.moves.has(name, tx)) ? name : undefined), 'account');
    // An import that is under way then commits either before this or not at all.
    if (account) await store.accounts.lock(account._id, tx);
    if (await store.moves.set(id, isMoved, tx)) {
      const entry = newAuditEntry(author, null, { action: 'account.moved', objectId: id, new: { moved: isMoved } });
      await store.audit.insert({ ...entry, accountId: id }, tx);
    }
    return id;
  });
}
