import type { Endpoint, PauseReason } from '../../model/endpoint.ts';

/** What an endpoint's workflow learns from a drain. It enters the history, so it holds codes and ids only. */
export interface DrainReport {
  /** `more`: drain again. `idle`: sleep until woken. `end`: the endpoint is gone. */
  next: 'more' | 'idle' | 'end';
  pausedReason: PauseReason | null;
  enabled: boolean;
  blockedBy: string | null;
}

export const report = (
  next: DrainReport['next'],
  endpoint?: Endpoint,
  blockedBy: string | null = null,
): DrainReport => ({
  next,
  pausedReason: endpoint?.pausedReason ?? null,
  enabled: endpoint?.enabled ?? true,
  blockedBy,
});
