import { useEffect, useState } from 'preact/hooks';
import { Api } from '../api/api.ts';
import { Problem } from '../api/problem.ts';
import { Notice } from '../ui/notice.tsx';

export const isSingleUse = (key: string) => key.startsWith('prl_');

const SPENT = 'That link works once. It was opened before, revoked or has expired. Ask for a new one.';

interface Props {
  code: string;
  onKey(key: string): void;
  onRefused(why: string): void;
}

/** Trades a single-use link's code for its session's key. */
export function OpenLink({ code, onKey, onRefused }: Props) {
  const [trouble, setTrouble] = useState<string>();
  async function open() {
    setTrouble(undefined);
    try {
      const api = new Api('', () => onRefused(SPENT));
      onKey((await api.ask<{ key: string }>('/v1/portal_sessions/open', { code })).key);
    } catch (problem) {
      setTrouble(problem instanceof Problem ? problem.message : String(problem));
    }
  }
  useEffect(() => void open(), [code]);

  return (
    <main class="centred">
      {trouble ? (
        <>
          <Notice tone="bad" title={trouble} urgent />
          <button type="button" onClick={open}>
            Try again
          </button>
        </>
      ) : (
        <p class="muted">Signing in…</p>
      )}
    </main>
  );
}
