import type { Action, Tier } from '../../protocol/actions.js';
import type { DecisionRequest } from '../../protocol/events.js';
import type { Gauge } from './limits.js';
import type { Loop } from './loops.js';
import type { Failure } from './state.js';

/** Chooses among candidates. It must be a pure function of its input, or its runs cannot be replayed. */
export interface Policy {
  name: string;
  version?: string;
  decide(input: PolicyInput): Proposal;
}

export interface PolicyInput {
  situation: Situation;
  /** Every action on every advertised resource. Models come in ladder order. */
  candidates: readonly Candidate[];
}

export interface Proposal {
  action: Action;
  resource?: string;
  reason: string;
  /** From 0 to 1. Default: 0.8. */
  confidence?: number;
  /** Text for the model. */
  message?: string;
}

export interface Candidate {
  action: Action;
  resource?: string;
  tier?: Tier;
  weight: number;
  /** Whether it has the ID or the capability that the request needs. */
  matches: boolean;
  expected_success: number;
  /** With a known price: the next request, a lost prompt cache included, and each one after it. */
  next_usd?: number;
  later_usd?: number;
  /** Where `COMPACT` is a candidate: what it saves, net, if the work then goes on as it is, or on this model. */
  compaction_gain_usd?: number;
  /** Only for when another model is unavailable. */
  standby?: boolean;
  /** Why the validator would not let it through. */
  blocked?: string;
}

export interface Situation {
  /** `end` is after a turn; the others are those of a `decide`. */
  point: NonNullable<DecisionRequest['point']> | 'end';
  needs?: string;
  goal?: string;
  /** Whether the agent wants a resource for each step. Otherwise it goes on by itself until told to change. */
  follows: boolean;
  steps: number;
  remaining_steps: number;
  /** The rung in use, and the one before the last switch. */
  rung?: string;
  previous_rung?: string;
  /** Whether the user gave the order of the models. Otherwise an escalation goes up a whole tier. */
  ladder_is_given: boolean;
  escalations_left: number;
  strategy: 'cheap_first' | 'plan_first';
  has_edited: boolean;
  /** A failure that no decision has answered yet. */
  failure?: Failure;
  ended_ok?: boolean;
  loop?: Loop;
  /** A call that keeps failing in the same way, whatever is done in between. */
  stalled_on?: string;
  /** What checkers found in the files just written. */
  findings: readonly string[];
  /** Whether a fallback model's answer still needs its one review. */
  review_due: boolean;
  /** Under `--tuned`: the conversation's size, and the least size at which compacting stays within the bound on harm. */
  context?: { tokens: number; lowest_threshold: number };
  /** The harness has compacted by itself, and the model has not been given the goal since. */
  goal_due?: boolean;
  /** A limit that the agent should be told of. */
  near_limit?: Gauge;
  usd_left?: number;
  memory?: unknown;
}
