import { type ProcessEntry, unlessGone } from '../process-table.js';

/** Holds the IDs of the runs that a process belongs to, outermost first. Children inherit it even when orphaned. */
export const RUNS_VARIABLE = 'AAC_RUNS';

/** Whether aac has started this process or one of its ancestors: an agent, a check or a stage's command. */
export function isInsideRun(env: NodeJS.ProcessEnv): boolean {
  return Boolean(env[RUNS_VARIABLE] || env.AAC_PARENT_RUN);
}

export type KnownProcess = Pick<ProcessEntry, 'pid' | 'startedAt'>;

/** What is known of a run's processes. */
export interface Family {
  run: string;
  /** The process that aac started, dead or alive. Its `startedAt` is 0 until it has been seen. */
  root: KnownProcess;
  /** Those of the last look. */
  known: readonly KnownProcess[];
  /** No other run of this aac has processes at the moment. */
  isAlone: boolean;
}

/** How an operating system lists and ends processes. A listing that fails is `undefined`. */
export interface ProcessSystem {
  /** The live processes. Those below `lowestPid` may be left out. */
  list(lowestPid: number): ProcessEntry[] | undefined;
  /** At least the known processes and their descendants, without holding aac up. */
  glance(family: Family): Promise<ProcessEntry[] | undefined>;
  glanceEveryMs: number;
  /** Gives the test for a process that belongs to the family though no parent in the table says so. */
  orphanTest(family: Family, table: readonly ProcessEntry[]): (entry: ProcessEntry) => boolean;
  signal(pids: readonly number[], signal: NodeJS.Signals): void;
  /** Whether a child must lead a process group of its own, for its orphans to be found. */
  needsOwnGroup?(): boolean;
}

export function signalEach(pids: readonly number[], signal: NodeJS.Signals): void {
  for (const pid of pids) unlessGone(() => process.kill(pid, signal));
}
