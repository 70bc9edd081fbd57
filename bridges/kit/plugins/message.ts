import type { AgentEvent, DecisionRequest } from '../../../protocol/events.js';
import type { Advice, HookPlace } from '../../../protocol/hooks.js';
import type { ToolUse } from '../helm.js';

/** What a plugin inside a harness sends to aac. The plugin outlives its calls, so it does the decoding itself. */
export type PluginMessage = HookPlace & Question & { events: AgentEvent[] };

export type Question = {
  question?: DecisionRequest;
  /** The call that waits, when the question's point is `tool`. */
  use?: ToolUse;
  /** Why the harness cannot be put on the rung of the last answer. */
  lacks?: string;
};

/** An installed hook gives no rung and no refusal. */
export type PluginAnswer = Advice & { warnings?: string; rung?: string; refusal?: string };
