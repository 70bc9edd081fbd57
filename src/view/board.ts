import type { Summary } from '../../protocol/summary.js';
import type { Gauge } from '../controller/limits.js';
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

export interface StageLine {
  name: string;
  /** The length of the longest chain of needs behind it. */
  depth: number;
  state: 'not_started' | 'held_back' | 'running' | 'waiting' | 'unfinished' | 'passed' | 'failed';
  /** How it stands, and what it comes after or waits for. */
  words: string;
  needs: string;
  cost?: Attempt['cost'];
}

/** What is known of a run that is one attempt at a task. */
export interface AttemptContext {
  /** The limits that the user set over all attempts. The run's own are only what was left of them. */
  gauges(): Gauge[];
}

/** An attempt's check is still to come when its agent ends, so it is not called completed. */
export function endingOf({ status }: Summary, attempt: AttemptContext | undefined): Summary['status'] | 'agent ended' {
  return attempt && status === 'completed' ? 'agent ended' : status;
}

/** Shows any number of runs, one after another or at the same time, under one title. */
export interface Board {
  /** Has a display watch the run. Call it before the run starts. */
  show(run: Run, title?: string, attempt?: AttemptContext): Display;
  /** Has the live view draw a graph, as it is at each frame, in the place of the attempts. `live` are the runs at work. */
  setStages(stages: (live: readonly Summary[]) => readonly StageLine[]): void;
  /** Gives the terminal to a question. What the runs print meanwhile comes after it. */
  aside<Result>(work: () => Promise<Result>): Promise<Result>;
  /** Replaces the list. Without a terminal, each new verdict is one line. */
  setAttempts(attempts: readonly Attempt[]): void;
  /** A line of aac's own. While the board is open, nothing else may write to the terminal. */
  note(text: string): void;
  /** Leaves the title and the attempts on screen, and gives the terminal back. */
  close(): Promise<void>;
}
