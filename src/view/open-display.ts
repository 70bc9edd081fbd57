import type { Display } from '../supervisor/display.js';
import type { Run } from '../supervisor/loop/run.js';
import type { Board } from './board.js';
import { plainBoard } from './plain-board.js';

export interface DisplayOptions {
  /** False for `--no-view`, and for a run that shares the terminal with others. */
  view: boolean;
  quiet: boolean;
  /** What is running, or a label such as "demo". */
  title?: string;
  /** Stdout is the caller's, as with `--json`, so the view can only be on stderr. */
  keepsStdout?: boolean;
}

/** Chooses how a run is shown, and has it watch the run. Call it before the run starts. */
export async function openDisplay(run: Run, options: DisplayOptions): Promise<Display> {
  const board = await openBoard({ ...options, title: undefined });
  return board.show(run, options.title);
}

/** The same for several runs under one title. The caller must `close` it. */
export async function openBoard({ view, quiet, title, keepsStdout }: DisplayOptions): Promise<Board> {
  const { stdout, stderr, env } = process;
  const terminal = (keepsStdout ? [stderr] : [stdout, stderr]).find((stream) => stream.isTTY);
  if (!view || quiet || terminal === undefined || env.TERM === 'dumb') return plainBoard(stderr, { quiet });
  const { LiveBoard } = await import('./live-board.js');
  const redirectedStderr = stderr.isTTY ? undefined : stderr;
  return new LiveBoard({ terminal, replacesStdout: terminal === stdout, redirectedStderr, title });
}
