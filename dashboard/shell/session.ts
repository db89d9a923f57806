import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Api } from '../api/api.ts';
import type { Caller } from '../api/types.ts';

export interface Session {
  api: Api;
  caller: Caller;
  accountId: string;
  mayManage: boolean;
  /** It sees all accounts. */
  isOperator: boolean;
  /** It may also make keys, erase events and delete accounts. */
  isAdmin: boolean;
  mayMakeLinks: boolean;
  signOut(): void;
}

export const SessionContext = createContext<Session>(undefined as never);

export const useSession = () => useContext(SessionContext);
