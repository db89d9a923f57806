import type { ComponentChildren, ComponentProps } from 'preact';
import type { Api } from '../api/api.ts';
import { useResource } from '../api/use-resource.ts';
import { useSession } from '../shell/session.ts';
import { FormDialog } from './form-dialog.tsx';
import { Loaded } from './loaded.tsx';

interface Props<Counts> extends Omit<ComponentProps<typeof FormDialog>, 'children' | 'disabled'> {
  /** Reads what the action would affect. */
  read(api: Api): Promise<Counts>;
  /** Whether there is still anything to confirm. */
  applies?(counts: Counts): boolean;
  children(counts: Counts): ComponentChildren;
}

/** For an action that drops or resends events. It counts them now, keeps counting, and cannot be confirmed sooner. */
export function CountedDialog<Counts>({ read, applies = () => true, children, ...form }: Props<Counts>) {
  const { api, accountId } = useSession();
  const counts = useResource('', () => read(api.on(form.accountId ?? accountId)));
  return (
    <FormDialog {...form} disabled={counts.value === undefined || !applies(counts.value)}>
      <Loaded resource={counts} waiting="Counting…">
        {children}
      </Loaded>
    </FormDialog>
  );
}
