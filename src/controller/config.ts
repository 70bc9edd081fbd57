import { type Action, DEFAULT_WEIGHTS } from '../../protocol/actions.js';
import type { ModelOffer, SubagentOffer, ToolOffer } from '../../protocol/capabilities.js';
import type { LimitName } from '../../protocol/summary.js';
import type { TunedValues } from '../../protocol/tuning.js';
import type { ToolScope } from './tool-scope.js';

/** Dollars, tokens, steps, calls, milliseconds, or a share of the plan. */
export type Limits = Partial<Record<LimitName, number>>;

/** Every setting that a decision can depend on. It is the first event of a run's log. */
export interface ControllerConfig {
  /** The user's rungs, cheapest first. They win over the order of `models`. */
  ladder: readonly string[];
  models: readonly ModelOffer[];
  tools: readonly ToolOffer[];
  /** What a stage of a workflow may use of them. */
  tool_scope?: ToolScope;
  subagents: readonly SubagentOffer[];
  /** Tried in order when a model is unavailable, before the ladder's other rungs. */
  fallback_models: readonly string[];
  review_fallback: boolean;
  strategy: 'cheap_first' | 'plan_first';
  max_escalations: number;
  weights: Readonly<Record<Action, number>>;
  limits: Limits;
  /** Which way of billing the dollar caps hold for. */
  caps_apply_to: 'all' | 'plan' | 'key';
  /** The share of a limit at which the agent is told to wrap up; null for never. */
  warn_at: number | null;
  /** Whether a STOP from the policy ends the agent. Otherwise it is advice. */
  enforce_stop: boolean;
  /** For usage that names no model. */
  default_model?: string;
  /** Under `--tuned`, what `aac tune` proposes, by harness. */
  tuned?: Readonly<Record<string, TunedValues>>;
  /** How many runs of aac this one is nested in. */
  depth: number;
}

/** Delegation, and aac inside aac, go no deeper. */
export const MAX_DEPTH = 3;

export const DEFAULT_CONFIG: ControllerConfig = {
  ladder: [],
  models: [],
  tools: [],
  subagents: [],
  fallback_models: [],
  review_fallback: false,
  strategy: 'cheap_first',
  max_escalations: 2,
  weights: DEFAULT_WEIGHTS,
  limits: {},
  caps_apply_to: 'all',
  warn_at: null,
  enforce_stop: false,
  depth: 0,
};
