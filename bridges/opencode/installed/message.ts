import type { AgentEvent, DecisionRequest } from '../../../protocol/events.js';
import type { Advice, HookPlace } from '../../../protocol/hooks.js';

/** What the installed plugin sends to the hook. The plugin outlives its calls, so it does the decoding itself. */
export type PluginMessage = HookPlace & { events: AgentEvent[]; question?: DecisionRequest };

export type PluginAnswer = Advice & { warnings?: string };
