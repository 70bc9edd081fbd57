import { execa, execaSync } from 'execa';
import { type ProcessEntry, unlessGone } from '../process-table.js';
import { type ProcessSystem, signalEach } from './process-system.js';
import { hasTerminal } from './terminal.js';

const PS_ARGUMENTS = ['-A', ...['pid', 'ppid', 'pgid', 'stat', 'lstart'].flatMap((column) => ['-o', `${column}=`])];
const PS_OPTIONS = {
  env: { PATH: `${process.env.PATH}:/bin`, LC_ALL: 'C', TZ: 'UTC' },
  extendEnv: false,
  stdin: 'ignore',
  reject: false,
} as const;

/**
 * For macOS, and any other Unix with no /proc. `ps` hides the environment of system programs such as the shell, so an
 * orphan is known by its process group, which it keeps when its parent dies.
 */
export const macos: ProcessSystem = {
  list: () => readPs(execaSync('ps', PS_ARGUMENTS, PS_OPTIONS)),
  glance: async () => readPs(await execa('ps', PS_ARGUMENTS, { ...PS_OPTIONS, cleanup: false })),
  glanceEveryMs: 500,
  orphanTest({ root, known, isAlone }, table) {
    const leaders = new Set([root, ...known].map(({ pid }) => pid));
    const isStray = isAlone ? strayTest(table) : () => false;
    return (entry) => leaders.has(entry.group ?? 0) || isStray(entry);
  },
  signal: signalEach,
  // A new group would lose the terminal. A group that aac leads serves as well, and keeps job control working.
  needsOwnGroup: () => !hasTerminal() && !unlessGone(() => process.kill(-process.pid, 0)),
};

/** A group that aac leads holds only aac, the rest of its pipeline, and what those have started since. */
function strayTest(table: readonly ProcessEntry[]): (entry: ProcessEntry) => boolean {
  const group = table.filter((entry) => entry.group === process.pid);
  const self = group.find(({ pid }) => pid === process.pid);
  const rightfulParents = new Set([self?.parent, ...group.map(({ pid }) => pid)]);
  return (entry) =>
    self !== undefined &&
    group.includes(entry) &&
    !rightfulParents.has(entry.parent) &&
    entry.startedAt >= self.startedAt;
}

function readPs({ failed, stdout }: { failed: boolean; stdout: string }): ProcessEntry[] | undefined {
  if (failed) return undefined;
  return stdout.split('\n').flatMap((line) => {
    const [pid, parent, group, state = 'Z', ...start] = line.trim().split(/\s+/);
    if (state.startsWith('Z')) return [];
    const startedAt = Date.parse(`${start.join(' ')} UTC`);
    return { pid: Number(pid), parent: Number(parent), group: Number(group), startedAt, isStopped: state[0] === 'T' };
  });
}
