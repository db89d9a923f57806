import { useEffect, useState } from 'preact/hooks';
import { writes } from './api.ts';
import type { Problem } from './problem.ts';

const LIVE_MS = 3000;
export const SELDOM_MS = 60_000;

export interface Resource<Value> {
  /** The last good answer, which stays while a later read fails. */
  value?: Value;
  problem?: Problem;
}

/** Reads now, after each write, and every so often while the tab shows. `subject` names what `read` reads. */
export function useResource<Value>(
  subject: string,
  read: (superseded: AbortSignal) => Promise<Value>,
  everyMs = LIVE_MS,
): Resource<Value> {
  const [state, setState] = useState<Resource<Value> & { subject?: string }>({});

  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    let timer: number | undefined;
    let latest: AbortController | undefined;
    let value: Value | undefined;

    async function refresh() {
      clearTimeout(timer);
      latest?.abort();
      latest = new AbortController();
      const superseded = latest.signal;
      const startedAt = Date.now();
      const outcome: Resource<Value> = await read(superseded).then(
        (fresh) => ({ value: fresh }),
        (problem: Problem) => ({ value: problem.status === 404 ? undefined : value, problem }),
      );
      if (superseded.aborted) return;
      value = outcome.value;
      setState({ subject, ...outcome });
      // A slow read rests for as long again, so that an open tab never keeps the service busy.
      timer = setTimeout(refreshIfShown, outcome.problem ? LIVE_MS : Math.max(everyMs, Date.now() - startedAt));
    }
    const refreshIfShown = () => document.hidden || refresh();

    refresh();
    writes.addEventListener('change', refresh, { signal });
    document.addEventListener('visibilitychange', refreshIfShown, { signal });
    return () => {
      listening.abort();
      latest?.abort();
      clearTimeout(timer);
    };
  }, [subject]);

  return state.subject === subject ? state : {};
}
