import { readdirSync } from 'node:fs';
import { type ProcessEntry, readProcEntry, readProcFile, unlessGone } from '../process-table.js';
import { type ProcessSystem, RUNS_VARIABLE, signalEach } from './process-system.js';

/** Reads /proc, and knows an orphan by the mark in its environment. */
export const linux: ProcessSystem = {
  list(lowestPid) {
    // Process IDs wrap round, and then the lowest says nothing.
    const from = Number(readProcFile('loadavg').split(' ').at(-1)) >= lowestPid ? lowestPid : 0;
    return readdirSync('/proc').flatMap((name) => (Number(name) >= from ? (readProcEntry(Number(name)) ?? []) : []));
  },
  glance: async ({ root, known }) => withDescendants([root, ...known].map(({ pid }) => pid)),
  glanceEveryMs: 500,
  orphanTest:
    ({ run, root }) =>
    (entry) =>
      entry.startedAt >= root.startedAt && carriesMark(entry.pid, run),
  signal: signalEach,
};

function withDescendants(roots: readonly number[]): ProcessEntry[] {
  const pids = new Set(roots);
  for (const pid of pids) {
    for (const thread of unlessGone(() => readdirSync(`/proc/${pid}/task`)) ?? []) {
      const children = readProcFile(`${pid}/task/${thread}/children`).split(' ').filter(Boolean);
      for (const child of children) pids.add(Number(child));
    }
  }
  return [...pids].flatMap((pid) => readProcEntry(pid) ?? []);
}

function carriesMark(pid: number, run: string): boolean {
  return readProcFile(`${pid}/environ`)
    .split('\0')
    .some((variable) => variable.startsWith(`${RUNS_VARIABLE}=`) && variable.includes(run));
}
