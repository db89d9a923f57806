import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { sum } from './lists.ts';

const TICKS_PER_SECOND = 100;
const RESET_PEAK_RSS = '5';

export const hasProc = existsSync('/proc/self/stat');

export function cpuSeconds(pid: number): number {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const fieldsAfterName = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return (Number(fieldsAfterName[11]) + Number(fieldsAfterName[12])) / TICKS_PER_SECOND;
}

export interface Processes {
  api: number;
  worker: number;
  mongo?: number;
  temporal?: number;
  redis?: number;
}

/** Starts counting. The result tells each one's CPU milliseconds for an event since, and the worker's peak memory. */
export function watchUsage({ api, worker, mongo, temporal, redis }: Processes) {
  if (!hasProc) return () => ({});
  writeFileSync(`/proc/${worker}/clear_refs`, RESET_PEAK_RSS);
  const pids = { cpuApi: api, cpuWorker: worker, cpuMongo: mongo, cpuTemporal: temporal, cpuRedis: redis };
  const starts = Object.entries(pids).flatMap(([metric, pid]) => (pid ? { metric, pid, start: cpuSeconds(pid) } : []));
  return (events: number) => {
    const used = starts.map(({ metric, pid, start }) => [metric, ((cpuSeconds(pid) - start) * 1000) / events] as const);
    return {
      ...Object.fromEntries(used),
      cpu: sum(used.map(([, ms]) => ms)),
      peakRssMb: (Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${worker}/status`, 'utf8'))?.[1]) * 1024) / 1e6,
    };
  };
}
