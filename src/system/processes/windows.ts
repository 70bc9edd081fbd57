import { execa, execaSync } from 'execa';
import type { ProcessEntry } from '../process-table.js';
import type { ProcessSystem } from './process-system.js';

/** Prints each process's ID, its parent's, and its start in milliseconds. */
const LIST = `Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object {
  '{0} {1} {2:F0}' -f $_.ProcessId, $_.ParentProcessId, ($_.CreationDate - [datetime]'2000-01-01').TotalMilliseconds }`;
const LIST_ARGUMENTS = ['-NoProfile', '-NonInteractive', '-Command', LIST];
const OPTIONS = { stdin: 'ignore', reject: false } as const;

/** On Windows an orphan keeps its dead parent's ID. `taskkill /T` cannot follow that, so PowerShell lists them all. */
export const windows: ProcessSystem = {
  list: () => readList(execaSync('powershell', LIST_ARGUMENTS, OPTIONS)),
  glance: async () => readList(await execa('powershell', LIST_ARGUMENTS, { ...OPTIONS, cleanup: false })),
  // PowerShell takes about half a second to start.
  glanceEveryMs: 5000,
  orphanTest({ root, known }, table) {
    const live = new Map(table.map((entry) => [entry.pid, entry]));
    const ourStart = live.get(process.pid)?.startedAt ?? Number.POSITIVE_INFINITY;
    const parents = new Map([...known, root].map(({ pid, startedAt }) => [pid, startedAt || ourStart]));
    // The parent's ID may have been another process's before, and may be another's now.
    return ({ parent, startedAt }) =>
      startedAt >= (parents.get(parent) ?? Number.POSITIVE_INFINITY) &&
      startedAt < (live.get(parent)?.startedAt ?? Number.POSITIVE_INFINITY);
  },
  // Without /F, taskkill only asks a window to close, and a console program has none.
  signal: (pids) => void execaSync('taskkill', ['/F', ...pids.flatMap((pid) => ['/PID', String(pid)])], OPTIONS),
};

function readList({ failed, stdout }: { failed: boolean; stdout: string }): ProcessEntry[] | undefined {
  if (failed) return undefined;
  return stdout.split('\n').map((line) => {
    const [pid = 0, parent = 0, startedAt = 0] = line.trim().split(' ').map(Number);
    return { pid, parent, startedAt };
  });
}
