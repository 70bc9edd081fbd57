import type { ChildProcess } from 'node:child_process';
import { execa, type Options } from 'execa';
import type { Command, Environment } from '../../protocol/bridge.js';
import { findProgram } from './find-program.js';
import { ignoresHangUp, underNohup } from './processes/nohup.js';
import { RUNS_VARIABLE } from './processes/process-system.js';
import { ProcessTree, THIS_SYSTEM } from './processes/process-tree.js';
import { hasTerminal } from './processes/terminal.js';
import { startWatchdog } from './processes/watchdog.js';
import { pastShim, wouldBeCut } from './processes/windows-shim.js';
import { TEAM_URL_VARIABLE } from './redaction/team-url.js';
import { exitCodeOfSignal } from './signals.js';

const EXIT_CANNOT_RUN = 126;
const EXIT_NOT_FOUND = 127;

type Stdio = 'pipe' | 'inherit' | 'ignore';

export interface ProgramOptions extends Pick<Options, 'detached' | 'windowsVerbatimArguments'> {
  command: Command;
  cwd: string;
  env: Environment;
  stdio: readonly [Stdio, Stdio, Stdio];
  platform?: NodeJS.Platform;
}

export interface Program {
  process: ChildProcess & { pid: number };
  /** 128+N after a signal. */
  exited: Promise<{ code: number; signal: NodeJS.Signals | null }>;
}

export interface ChildOptions extends ProgramOptions {
  /** Marks the whole tree: a run's ID, or any other unique text. */
  mark: string;
  warn(message: string): void;
}

export interface Child extends Program {
  tree: ProcessTree;
  /** Ends whatever is left of the tree, and dismisses the watchdog. */
  reap(graceMs: number): Promise<void>;
}

export interface SpawnFailure {
  exitCode: number;
  message: string;
}

/** Starts a program whose whole process tree ends with it, even if aac is killed. */
export function startChild({ mark, warn, ...options }: ChildOptions): Child | Promise<SpawnFailure> {
  const marks = [options.env[RUNS_VARIABLE], mark].filter(Boolean).join(',');
  const watchdog = startWatchdog(mark, (reason) => warn(`the watchdog failed (${reason})`));
  // The library leaves its host's environment alone, so the team's address may still be in it.
  const env = { ...options.env, [RUNS_VARIABLE]: marks, [TEAM_URL_VARIABLE]: undefined };
  const program = startProgram({ ...options, env, detached: THIS_SYSTEM.needsOwnGroup?.() ?? false });
  if (program instanceof Promise) {
    watchdog.release();
    return program;
  }
  const tree = ProcessTree.ofNewChild(mark, program.process.pid);
  const followsSuspension = options.stdio[1] === 'inherit' && hasTerminal();
  let timer: NodeJS.Timeout | undefined;
  let isReaped = false;
  const sample = async (): Promise<void> => {
    const wasStopped = tree.isRootStopped;
    await tree.sample();
    if (isReaped) return;
    watchdog.guard(tree);
    // A full-screen agent may take Ctrl-Z as a key and suspend only itself, while the shell waits for aac.
    // One look is not enough: it may date from before the last `fg`.
    if (followsSuspension && wasStopped && tree.isRootStopped) process.kill(0, 'SIGTSTP');
    timer = setTimeout(sample, THIS_SYSTEM.glanceEveryMs).unref();
  };
  watchdog.guard(tree);
  void sample();
  return {
    ...program,
    tree,
    async reap(graceMs) {
      await tree.end(graceMs);
      isReaped = true;
      clearTimeout(timer);
      watchdog.release();
    },
  };
}

/** Starts a program as the user's shell would have: with its arguments whole, and under `nohup` if aac is. */
export function startProgram(options: ProgramOptions): Program | Promise<SpawnFailure> {
  const { command: given, platform = process.platform, ...spawning } = options;
  const { cwd, env } = spawning;
  const [name = ''] = given;
  const cannotRun = (why: unknown): SpawnFailure => ({
    exitCode: EXIT_CANNOT_RUN,
    message: `${name}: cannot be run (${why})`,
  });
  const command = platform === 'win32' ? pastShim(given, env, cwd) : given;
  if (platform === 'win32' && wouldBeCut(command, env, cwd))
    return Promise.resolve(cannotRun('a batch file cannot take a line break; name the program that it starts'));
  // A program that is missing is started directly, for the system to say what is wrong.
  const [file = '', ...args] = ignoresHangUp() && findProgram(name, env, { cwd }) ? underNohup(command) : command;
  const asItIs = { extendEnv: false, buffer: false, reject: false, cleanup: false, windowsHide: false };
  const subprocess = execa(file, args, { ...spawning, ...asItIs });
  if (subprocess.pid === undefined) {
    return subprocess.then(({ code, originalMessage }) =>
      code === 'ENOENT'
        ? { exitCode: EXIT_NOT_FOUND, message: `${name}: command not found` }
        : cannotRun(code ?? originalMessage),
    );
  }
  return {
    process: subprocess as unknown as Program['process'],
    // Awaiting execa would also wait for pipes that a grandchild may hold open.
    exited: new Promise((resolve) =>
      subprocess.once('exit', (code, signal) =>
        resolve({ code: signal ? exitCodeOfSignal(signal) : (code ?? 0), signal }),
      ),
    ),
  };
}
