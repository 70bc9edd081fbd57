import type { Stop } from '../../protocol/summary.js';
import type { RunContext } from '../runs/context.js';
import type { TaskStatus } from '../store/task-records/records.js';
import type { Run } from '../supervisor/loop/run.js';
import type { Budget } from './budget.js';
import type { Progress } from './progress.js';
import type { TaskKeeper } from './saved/task-keeper.js';
import type { Attempt, TaskState } from './state.js';
import type { Site } from './workspaces/site.js';

/** What the tasks of one command share. */
export interface Surroundings {
  context: RunContext;
  budget: Budget;
  progress: Progress;
  /** Aborted, with the signal's name, when aac is asked to end. */
  interrupted: AbortSignal;
  /** Shows the user a diff and asks. */
  approve(diff: string): Promise<boolean>;
  /** Asks a person about a stage at once. It is absent with no terminal, and gives nothing if they put it off. */
  consult?(request: { stage: string; shown: string; isCommand?: boolean }): Promise<Consent | undefined>;
  /** Set for a stage of a batch. */
  stage?: StageHooks;
}

export type Consent = { decision: 'approved' } | { decision: 'rejected'; reason: string };

export interface StageHooks {
  /** Whether work that has passed may be handed on. If not, the task waits. */
  isApproved(task: Task, winner: Attempt): Promise<boolean>;
  /** Called before the task's result is stored and its state is dropped. */
  handOver(state: TaskState, winner: Attempt): void;
}

/** A task at work. */
export interface Task extends Surroundings {
  state: TaskState;
  site: Site;
  keeper: TaskKeeper;
  /** Its own run, whose controller picks the rungs. */
  run: Run;
  /** Aborted when all work must end now: by a signal, by `aac stop` or at the time limit. */
  signal: AbortSignal;
  /** Stores the state, and shows it. */
  save(): void;
  /** A remark for the user. */
  say(text: string): void;
}

/** How a task ended. */
export interface Conclusion {
  status: Exclude<TaskStatus, 'running'>;
  /** The attempt that passed. */
  winner?: Attempt;
  detail?: string;
  stop?: Stop;
  /** 126 or 127, for an agent that could not be started. */
  exitCode?: number;
}
