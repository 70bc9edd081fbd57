import type { Command } from '../../protocol/bridge.js';
import type { Limits } from '../controller/config.js';
import type { TaskRecord } from '../store/task-records/records.js';
import type { Checks } from './verifiers/checks.js';

/** The prompt is one argument of the agent's command, and Linux takes none over 128 KiB. */
export const MAX_GOAL_BYTES = 100_000;
export const MAX_CANDIDATES = 16;

export interface RungSpec {
  /** What the policy and the ledger call it. */
  id: string;
  agent: string;
  bridge: string;
  model?: string;
  /** For an agent from the settings. */
  command?: Command;
  /** The user's own arguments for it. */
  args: Command;
}

/** What the user asked for. It is plain JSON, and a resumed task goes by it and not by the settings of that day. */
export interface TaskSpec {
  goal: string;
  kind: TaskRecord['kind'];
  cwd: string;
  /** Cheapest first. */
  ladder: RungSpec[];
  checks: Checks;
  carry: string[];
  inPlace: boolean;
  bestOf: number;
  /** The most repair notes on one rung. */
  repairs: number;
  maxAttempts?: number;
  /** Whether repeated failure gets a reviewer's advice. */
  review: boolean;
  /** Unproven work is not shown to the top rung. */
  skipsReview?: boolean;
  reuse: boolean;
  delivery: 'apply' | 'approve' | 'branch';
  limits: Limits;
  /** The values of `--policy` and `--trust`. */
  policy?: string;
  trust?: string;
  /** It is one try of `aac trial`, which keeps its own records. It claims no saving, and no policy learns from it. */
  isTrial?: boolean;
  /** Its batch, and its name there. */
  batch?: string;
  name?: string;
  /** The end of its branch's name. Default: the start of its ID. */
  branch?: string;
  /** What the stages before it have to tell. It follows the goal in each prompt. */
  briefing?: string;
  /** Work of other stages that every attempt starts from. If it is `whole`, it is judged first, at no cost. */
  draft?: { commit: string; isWhole: boolean };
}
