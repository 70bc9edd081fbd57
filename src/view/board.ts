import type { Summary } from '../../protocol/summary.js';
import type { Display } from '../supervisor/display.js';
import type { Run } from '../supervisor/loop/run.js';

export interface Attempt {
  /** Such as the rung and its agent. */
  label: string;
  /** Absent while it is under way. */
  verdict?: 'PASS' | 'FAIL' | 'INCONCLUSIVE';
  /** What it is doing, or why it got its verdict. */
  detail?: string;
  cost?: Pick<Summary['cost'], 'usd' | 'basis'>;
}

/** Shows any number of runs, one after another or at the same time, under one title. */
export interface Board {
  /** Has a display watch the run. Call it before the run starts. */
  show(run: Run, title?: string): Display;
  /** Replaces the list. Without a terminal, each new verdict is one line. */
  setAttempts(attempts: readonly Attempt[]): void;
  /** A line of aac's own. While the board is open, nothing else may write to the terminal. */
  note(text: string): void;
  /** Leaves the title and the attempts on screen, and gives the terminal back. */
  close(): Promise<void>;
}
