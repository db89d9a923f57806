import type { ComponentChildren } from 'preact';
import type { Api } from '../../api/api.ts';
import { nullIfMissing } from '../../api/problem.ts';
import { currentPlace, go } from '../../shell/place.ts';
import type { RouteName } from '../../shell/session.ts';
import type { Action } from '../../ui/actions.tsx';
import { CountedDialog } from '../../ui/counted-dialog.tsx';
import { FormDialog } from '../../ui/form-dialog.tsx';

interface Deletion<Counts, Report> {
  path: string;
  needs: RouteName;
  accountId?: string;
  noun: string;
  verb?: 'Delete' | 'Revoke' | 'Erase' | 'Remove';
  /** What will follow. Where events are dropped, it is told from a count made now. */
  consequence: string | { read(api: Api): Promise<Counts>; tell(counts: Counts): ComponentChildren };
  /** Asks the API for a report of what it dropped, and words it. */
  outcome?(report: Report): string;
  /** The page to go to, from a page that is about what was deleted. */
  leaveTo?: string;
  /** The account on screen is what is deleted. */
  leavesAccount?: boolean;
}

export function deleteAction<Counts, Report>(deletion: Deletion<Counts, Report>): Action {
  const { path, accountId, noun, verb = 'Delete', consequence, outcome, leaveTo } = deletion;

  async function onSubmit(api: Api) {
    const page = currentPlace().path;
    const done = await api
      .write<Report>('DELETE', outcome ? `${path}?report=true` : path)
      .then((report) => `${verb}d the ${noun}. ${outcome?.(report) ?? ''}`.trim(), nullIfMissing);
    if (leaveTo && currentPlace().path === page) go(leaveTo, deletion.leavesAccount ? { account: null } : {});
    return done ?? `The ${noun} was already gone.`;
  }

  const form = { title: `${verb} this ${noun}?`, action: `${verb} ${noun}`, danger: true, accountId, onSubmit };
  return {
    label: verb,
    needs: deletion.needs,
    look: 'danger',
    does:
      typeof consequence === 'string' ? (
        <FormDialog {...form}>
          <p>{consequence}</p>
        </FormDialog>
      ) : (
        <CountedDialog {...form} read={consequence.read}>
          {(counts) => <p>{consequence.tell(counts)}</p>}
        </CountedDialog>
      ),
  };
}
