import { existsSync, readFileSync } from 'node:fs';

export interface ProcessEntry {
  pid: number;
  parent: number;
  /** In a unit of the system's. With the ID it names one process, though the ID may be given out again. */
  startedAt: number;
  /** The ID of its process group, where the system has those. */
  group?: number;
  isStopped?: boolean;
}

export const HAS_PROC = existsSync('/proc/self/stat');

export function isAlive(pid: number): boolean {
  if (HAS_PROC) return readProcEntry(pid) !== undefined;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Tells a process from a later one with its ID. It is empty where the system has no cheap way to tell. */
export function identityOf(pid: number): string {
  const entry = HAS_PROC ? readProcEntry(pid) : undefined;
  return entry ? `${pid}:${entry.startedAt}` : '';
}

/** A process may end between any two looks at it. */
export function unlessGone<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function readProcEntry(pid: number): ProcessEntry | undefined {
  const stat = readProcFile(`${pid}/stat`);
  // The name before these fields is in parentheses, and may hold any character.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (stat === '' || fields[0] === 'Z') return undefined;
  return { pid, parent: Number(fields[1]), startedAt: Number(fields[19]), isStopped: fields[0] === 'T' };
}

export function readProcFile(path: string): string {
  return unlessGone(() => readFileSync(`/proc/${path}`, 'utf8')) ?? '';
}
