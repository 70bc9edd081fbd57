import type { ChildProcess } from 'node:child_process';
import { execa } from 'execa';
import type { Command, Environment } from '../../protocol/bridge.js';
import { RUNS_VARIABLE } from './process-table.js';
import { ProcessTree } from './process-tree.js';
import { TEAM_URL_VARIABLE } from './redaction/team-url.js';
import { exitCodeOfSignal } from './signals.js';
import { startWatchdog } from './watchdog.js';

const EXIT_CANNOT_RUN = 126;
const EXIT_NOT_FOUND = 127;

type Stdio = 'pipe' | 'inherit' | 'ignore';

export interface ChildOptions {
  /** Marks the whole tree: a run's ID, or any other unique text. */
  mark: string;
  command: Command;
  cwd: string;
  env: Environment;
  stdio: [Stdio, Stdio, Stdio];
  warn(message: string): void;
}

export interface Child {
  process: ChildProcess;
  tree: ProcessTree;
  /** 128+N after a signal. */
  exited: Promise<{ code: number; signal: NodeJS.Signals | null }>;
  /** Ends whatever is left of the tree, and dismisses the watchdog. */
  reap(graceMs: number): Promise<void>;
}

export interface SpawnFailure {
  exitCode: number;
  message: string;
}

/** Starts a program whose whole process tree ends with it, even if aac is killed. */
export function startChild({ mark, command, cwd, env, stdio, warn }: ChildOptions): Child | Promise<SpawnFailure> {
  const [file = '', ...args] = command;
  const marks = [env[RUNS_VARIABLE], mark].filter(Boolean).join(',');
  const watchdog = startWatchdog(mark, (error) => warn(`the watchdog failed (${error.message})`));
  // The library leaves its host's environment alone, so the team's address may still be in it.
  const childEnv = { ...env, [RUNS_VARIABLE]: marks, [TEAM_URL_VARIABLE]: undefined };
  const options = { cwd, env: childEnv, extendEnv: false, stdio, buffer: false };
  const subprocess = execa(file, args, { ...options, reject: false, cleanup: false, windowsHide: false });
  if (subprocess.pid === undefined) {
    watchdog.release();
    return subprocess.then(({ code, originalMessage }) =>
      code === 'ENOENT'
        ? { exitCode: EXIT_NOT_FOUND, message: `${file}: command not found` }
        : { exitCode: EXIT_CANNOT_RUN, message: `${file}: cannot be run (${code ?? originalMessage})` },
    );
  }
  const tree = ProcessTree.ofNewChild(mark, subprocess.pid);
  watchdog.guard(subprocess.pid, tree);
  return {
    process: subprocess as unknown as ChildProcess,
    tree,
    // Awaiting execa would also wait for pipes that a grandchild may hold open.
    exited: new Promise((resolve) =>
      subprocess.once('exit', (code, signal) =>
        resolve({ code: signal ? exitCodeOfSignal(signal) : (code ?? 0), signal }),
      ),
    ),
    async reap(graceMs) {
      await tree.end(graceMs);
      watchdog.release();
    },
  };
}
