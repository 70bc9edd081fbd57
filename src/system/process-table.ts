import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';

/** Holds the IDs of the runs that a process belongs to, outermost first. Children inherit it even when orphaned. */
export const RUNS_VARIABLE = 'AAC_RUNS';

export interface ProcessEntry {
  pid: number;
  parent: number;
  /** The ID with the start time, so that a reused ID is not taken for the same process. */
  identity: string;
}

const hasProc = existsSync('/proc/self/stat');

/** The live processes that belong to a run: those known or marked, and all their descendants. */
export function processesOf(run: string, known: ReadonlySet<string>, lowestPid = 0): ProcessEntry[] {
  const table = hasProc ? readProc(lowestPid) : readPs(run);
  const startedAt = (entry: ProcessEntry): number => Number(entry.identity.split(':')[1]);
  const oldest = Math.min(...[...known].map((identity) => Number(identity.split(':')[1])));
  const isMarked = (entry: ProcessEntry & { marked?: boolean }): boolean =>
    entry.marked ?? (!(startedAt(entry) < oldest && known.size > 0) && carriesMark(entry.pid, run));
  const members = table.filter((entry) => entry.pid !== process.pid && (known.has(entry.identity) || isMarked(entry)));
  for (const member of members) {
    members.push(...table.filter((entry) => entry.parent === member.pid && !members.includes(entry)));
  }
  return members;
}

/** A cheap look at a process and its descendants, where the system offers one. */
export function sampleTree(pid: number): ProcessEntry[] {
  const entry = hasProc ? readStat(String(pid)) : undefined;
  if (entry === undefined) return [];
  const threads = unlessGone(() => readdirSync(`/proc/${pid}/task`)) ?? [];
  const children = threads.flatMap((thread) =>
    readProcFile(`${pid}/task/${thread}/children`).split(' ').filter(Boolean),
  );
  return [entry, ...children.flatMap((child) => sampleTree(Number(child)))];
}

export function isAlive(pid: number): boolean {
  if (hasProc) return readStat(String(pid)) !== undefined;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** A process may end between any two looks at it. */
export function unlessGone<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Process IDs wrap round, and then the lowest says nothing. */
function readProc(lowestPid: number): ProcessEntry[] {
  const from = Number(readProcFile('loadavg').split(' ').at(-1)) >= lowestPid ? lowestPid : 0;
  return readdirSync('/proc').flatMap((name) => (Number(name) >= from ? (readStat(name) ?? []) : []));
}

function readStat(pid: string): ProcessEntry | undefined {
  const stat = readProcFile(`${pid}/stat`);
  // The name before these fields is in parentheses, and may hold any character.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (stat === '' || fields[0] === 'Z') return undefined;
  return { pid: Number(pid), parent: Number(fields[1]), identity: `${pid}:${fields[19]}` };
}

function carriesMark(pid: number, run: string): boolean {
  return readProcFile(`${pid}/environ`)
    .split('\0')
    .some((variable) => variable.startsWith(`${RUNS_VARIABLE}=`) && variable.includes(run));
}

function readProcFile(path: string): string {
  return unlessGone(() => readFileSync(`/proc/${path}`, 'latin1')) ?? '';
}

/** macOS and the BSDs: `-E` appends each process's environment to its command. */
function readPs(run: string): (ProcessEntry & { marked: boolean })[] {
  const options = { encoding: 'utf8', maxBuffer: 1 << 28 } as const;
  const output = unlessGone(() => execFileSync('ps', ['-AEww', '-o', 'pid=,ppid=,stat=,command='], options)) ?? '';
  const mark = new RegExp(`${RUNS_VARIABLE}=\\S*${run}`);
  return output.split('\n').flatMap((line) => {
    const [pid, parent, state] = line.trim().split(/\s+/, 3);
    if (!pid || state?.startsWith('Z')) return [];
    return { pid: Number(pid), parent: Number(parent), identity: `${pid}:0`, marked: mark.test(line) };
  });
}
