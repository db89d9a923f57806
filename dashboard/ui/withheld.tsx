import { useSession } from '../shell/session.ts';

export function useSeesPayloads(): boolean {
  const { caller, isOperator } = useSession();
  return !isOperator || caller.role === 'admin' || caller.scopes.includes('payloads');
}

export const Withheld = ({ what }: { what: string }) => (
  <p class="muted">
    {what} needs the scope <code>payloads</code>.
  </p>
);
