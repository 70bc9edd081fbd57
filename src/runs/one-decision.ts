import type { Decision } from '../../protocol/decision.js';
import type { AgentEvent, DecisionRequest } from '../../protocol/events.js';
import { fallbackDecision } from '../../protocol/fallback.js';
import { type Alternative, alternativesOf } from '../controller/alternatives.js';
import type { RunContext } from './context.js';
import { scriptedRun } from './scripted-run.js';

/** What a native agent would be told after these events. Nothing is stored. */
export function oneDecision(
  context: RunContext,
  events: readonly AgentEvent[],
  request: DecisionRequest,
): { decision: Decision; candidates: Alternative[] } {
  const run = scriptedRun(context);
  for (const event of events) run.report(event);
  const made = run.report({ ...request, type: 'decide' });
  const decision = made?.decision ?? fallbackDecision(request.id ?? 'aac-0', 'no_objection');
  return { decision, candidates: made?.input ? alternativesOf(made.input, decision) : [] };
}
