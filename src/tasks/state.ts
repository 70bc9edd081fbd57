import type { Price } from '../../protocol/capabilities.js';
import type { Summary } from '../../protocol/summary.js';
import type { AttemptRecord, Cause, Evidence, TaskRecord } from '../store/task-records/records.js';
import type { ProofDetails } from './proof/proof.js';
import type { TaskSpec } from './spec.js';
import type { TestResult } from './test-results/test-result.js';
import type { ToolCall } from './verifiers/checks.js';
import type { ChangedFile } from './workspaces/changes.js';
import type { Base, Kept } from './workspaces/site.js';

/** What kept an agent from doing its work. */
export interface Trouble {
  cause: Cause;
  detail: string;
}

export interface Attempt extends Omit<AttemptRecord, 'task' | 'usd' | 'changed_files' | 'changed_lines'> {
  /** Its place in the plan. A resumed task finds there what it has already paid for. */
  slot: string;
  /** Shared with its repairs and retries. */
  workspace: string;
  /** Absent until the agent has ended and its files are safe. */
  commit?: string;
  changes: ChangedFile[];
  summary?: Summary;
  answer?: string;
  trajectory: ToolCall[];
  trouble?: Trouble;
  /** For a change that passed. */
  proof?: ProofDetails;
  /** The user's answer to its question, or their reason for rejecting it. */
  reply?: string;
  /** Saved by release 0.1.0: the user's stash when the agent started. */
  stash?: string[];
}

/** All that is needed to go on with a task in another process. */
export interface TaskState extends Kept, Pick<TaskRecord, 'id' | 'status' | 'started_at' | 'experience' | 'applied'> {
  spec: TaskSpec;
  base: Base;
  /** Whether its first run has been opened. */
  hasBegun?: boolean;
  /** Working time, over all processes. */
  elapsedMs: number;
  /** The check on the untouched files. */
  baseline?: Evidence[];
  /** Its tests. A task that the first release began has none yet. */
  baselineTests?: TestResult[];
  attempts: Attempt[];
  /** What experience has to tell each new conversation. */
  hint?: string;
  /** Often only the harness knows what a short name such as the top rung's stands for. */
  topPrice?: Price;
  /** The experience that was tried, and the task that it came from. */
  reused?: { id: string; task: string | null };
  /** The user saw the result under `--approve`, and did not take it. */
  declined?: boolean;
}

export function newTaskState(id: string, spec: TaskSpec, base: Base): TaskState {
  const progress = { started_at: Date.now(), elapsedMs: 0, attempts: [], experience: null, applied: false };
  return { id, spec, base, status: 'running', ...progress };
}

export function addAttempt(
  state: TaskState,
  fields: Pick<Attempt, 'kind' | 'slot' | 'workspace'> & Partial<Attempt>,
): Attempt {
  const attempt: Attempt = {
    ...{ run: null, rung: null, agent: null, model: null, ended_at: null, verdict: null, cause: null, diff: null },
    ...{ number: state.attempts.length + 1, started_at: Date.now(), evidence: [], changes: [], trajectory: [] },
    ...fields,
  };
  state.attempts.push(attempt);
  return attempt;
}

/** The files that a fresh attempt is given. */
export function startingCommit({ spec, base }: TaskState): string {
  return spec.draft?.commit ?? base.commit;
}

export function summariesOf(attempts: readonly Attempt[]): Summary[] {
  return attempts.flatMap(({ summary }) => summary ?? []);
}
