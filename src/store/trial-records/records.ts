import type { Summary } from '../../../protocol/summary.js';

/** Why a commit is no task. */
export type DropReason =
  | 'no_parent'
  | 'too_old'
  | 'no_tests'
  | 'no_source'
  | 'no_message'
  | 'unfair'
  | 'backport'
  | 'passes_before'
  | 'fails_after'
  | 'flaky'
  | 'timed_out'
  | 'cannot_run';

/** What mining found out about a commit. */
export type Finding =
  | {
      reason?: undefined;
      /** The first of the tests that the commit turns green. */
      tests: string[];
      /** How many tests pass on the commit, and whether the check then exits 0. */
      passing: number;
      isGreen: boolean;
    }
  | { reason: DropReason; detail?: string };

/** One of the things that a trial compares: a rung, perhaps with a setting. */
export interface ArmRecord {
  /** A digest of all that decides how it works. Results with one key are reused. */
  key: string;
  label: string;
  agent: string;
  /** As a ladder names it. */
  rung: string;
  /** What it has that the rung alone lacks, such as `tuned`. */
  setting?: string;
}

export interface TaskOfTrial {
  commit: string;
  parent: string;
  /** The first line of the goal, redacted. */
  subject: string;
}

export interface TrialRecord {
  id: string;
  repository: string;
  project: string;
  /** When it last began or went on. */
  started_at: number;
  arms: ArmRecord[];
  /** In the order in which they are tried. */
  tasks: TaskOfTrial[];
}

/** One arm on one task. */
export interface TryRecord {
  repository: string;
  /** Its key. */
  arm: string;
  /** The commit. */
  task: string;
  /** The ID of its first run in the ledger. */
  run: string;
  /** Null with a setting, since that is not how `aac run` would use the rung. */
  rung: string | null;
  agent: string;
  model: string | null;
  /** The arm's place in the trial, since a ladder is given cheapest first. */
  place: number;
  started_at: number;
  /** Null until the hidden tests have judged it. */
  solved: boolean | null;
  /** Whether the parent's own suite passed work that was not solved. Null when that suite is red without the work too. */
  false_pass: boolean | null;
  /** Of all its runs. Null until the first has ended. */
  spend: Summary | null;
  harness_version: string | null;
  /** Why it failed, or why it has no verdict. Redacted. */
  detail: string | null;
}
