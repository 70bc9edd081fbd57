export type Verdict = 'PASS' | 'FAIL' | 'INCONCLUSIVE';

/** What can show that work is right: a check that turned green, a new test, or the top rung's review. */
export type ProofKind = 'check' | 'new_test' | 'review';

export interface TestFailure {
  name: string;
  message: string;
  /** How it did before any attempt. Null for a new test. */
  before: 'passed' | 'failed' | null;
}

/** What one verifier found. Its text is redacted. */
export interface Evidence {
  verifier:
    | 'command'
    | 'setup'
    | 'diff'
    | 'output'
    | 'trajectory'
    | 'agent'
    | 'tests'
    | 'review'
    | 'proof'
    | 'measure'
    | 'approval';
  verdict: Verdict;
  /** One line. */
  detail: string;
  command?: string;
  exit_code?: number;
  duration_ms?: number;
  /** The end of what the command printed. */
  output?: string;
  /** The first of the tests that failed, where the runner names them. */
  failures?: TestFailure[];
  /** Of the `proof` verifier, for work that passed. Empty means unproven. */
  proof?: ProofKind[];
  /** Of the `measure` verifier. */
  value?: number;
}

/** Why an attempt is INCONCLUSIVE. None of these is the model's failure. */
export type Cause =
  | 'check'
  | 'provider'
  | 'quota'
  | 'model_unavailable'
  | 'permission'
  | 'agent'
  | 'limit'
  | 'cancelled'
  | 'interrupted'
  | 'question';

export type TaskStatus =
  | 'running'
  /** The work passed. Its attempt's evidence says whether anything proves it. */
  | 'verified'
  /** A question has its answer. */
  | 'answered'
  /** The ladder is used up. */
  | 'exhausted'
  | 'inconclusive'
  /** The check or the agent cannot run, or the agent may not edit. */
  | 'blocked'
  /** A provider's errors or a plan's quota ended it. */
  | 'gave_up'
  /** The agent needs the user's answer to a question. */
  | 'asked'
  /** The work passed, and waits for a person's approval. */
  | 'waiting'
  | 'stopped'
  | 'interrupted';

export interface TaskRecord {
  /** The ID of its first run. The run of each `--resume` has this one as its parent. */
  id: string;
  batch: string | null;
  /** A `test` is a change that only adds a failing test. */
  kind: 'change' | 'question' | 'test';
  project: string;
  repository: string;
  /** Redacted. */
  goal: string;
  ladder: string[];
  /** It stays `running` when aac is killed; the run then says `interrupted`. */
  status: TaskStatus;
  started_at: number;
  ended_at: number | null;
  /** Null when none was looked up. `hit` needed no model; `rejected` was tried and failed its check. */
  experience: 'miss' | 'hint' | 'hit' | 'rejected' | null;
  /** Where the result, or the best attempt, was left. */
  branch: string | null;
  /** Whether the result is in the working tree. */
  applied: boolean;
  /** Of all attempts. Like the three below, null when unknown. */
  usd: number | null;
  /** An estimate of the top rung alone. */
  top_rung_usd: number | null;
  overhead_usd: number | null;
  /** `top_rung_usd - usd - overhead_usd`; a loss is negative. */
  saved_usd: number | null;
}

export interface AttemptRecord {
  task: string;
  /** From 1. */
  number: number;
  /** The child run that holds its events and its spend. Null for a reuse. */
  run: string | null;
  /**
   * `retry` goes on after an INCONCLUSIVE attempt. A `review` changes nothing and has no verdict. A `merge` is the
   * work of other stages, put together with no model.
   */
  kind: 'fresh' | 'repair' | 'retry' | 'review' | 'reuse' | 'merge';
  /** As the ladder names it: `haiku`, or `AGENT:MODEL`. */
  rung: string | null;
  agent: string | null;
  model: string | null;
  started_at: number;
  ended_at: number | null;
  verdict: Verdict | null;
  cause: Cause | null;
  /** Null when unknown, or only partly known. */
  usd: number | null;
  changed_files: number;
  changed_lines: number;
  evidence: Evidence[];
  /** Against the task's base: redacted, and cut when it is long. */
  diff: string | null;
}

/** How one rung did on one task, its repairs included. */
export interface RungOutcome {
  task: string;
  repository: string;
  rung: string;
  agent: string;
  /** Null when the agent chose its own. */
  model: string | null;
  verified: boolean;
  usd: number | null;
  ended_at: number;
}
