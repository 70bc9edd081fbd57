import { isModelAction } from '../../../protocol/actions.js';
import type { Candidate, PolicyInput, Proposal } from '../policy.js';
import { choose, reachableRungs, rungsOf, steppingDownPays } from './routing.js';

const REASONS: Partial<Record<Candidate['action'], string>> = {
  REUSE_EXPERIENCE: 'verified_experience_matches',
  CALL_DETERMINISTIC_TOOL: 'deterministic_tool_available',
  CALL_TOOL: 'tool_meets_need',
  DELEGATE_SUBAGENT: 'subagent_meets_need',
};

/** The cheapest thing that can do the step: experience, a tool, a model or a sub-agent. */
export function chooseResource(input: PolicyInput): Proposal | undefined {
  const { situation, candidates } = input;
  if (situation.point === 'subagent') return cheapestModel(rungsOf(input).find((rung) => !rung.blocked));
  if (!situation.follows) return situation.point === 'start' ? firstModel(input) : stepDown(input);

  const reachable = reachableRungs(input);
  const isOpen = (c: Candidate): boolean => !c.blocked && (!isModelAction(c.action) || reachable.includes(c));
  const isFirstStep = situation.rung === undefined && situation.needs === undefined;
  const [best] = candidates
    .filter((c) => (c.matches || (c.action === 'REUSE_EXPERIENCE' && isFirstStep)) && isOpen(c))
    .sort((a, b) => a.weight - b.weight);
  if (best)
    return isModelAction(best.action) ? cheapestModel(best) : choose(best, REASONS[best.action] ?? 'meets_need');
  if (situation.rung === undefined) return firstModel(input);
  return stepDown(input) ?? cheapestModel(reachable[0]);
}

function firstModel(input: PolicyInput): Proposal | undefined {
  const usable = rungsOf(input).filter((rung) => !rung.blocked);
  const top = usable.at(-1);
  return top && input.situation.strategy === 'plan_first' ? choose(top, 'plan_on_top_rung') : cheapestModel(usable[0]);
}

function stepDown(input: PolicyInput): Proposal | undefined {
  const { strategy, has_edited, rung, previous_rung, remaining_steps } = input.situation;
  // After any switch there is a previous rung, so this happens once.
  if (strategy !== 'plan_first' || !has_edited || previous_rung !== undefined) return undefined;
  const usable = rungsOf(input).filter((candidate) => !candidate.blocked);
  const [cheapest] = usable;
  const current = usable.find((candidate) => candidate.resource === rung);
  if (!current || !cheapest || current === cheapest) return undefined;
  if (steppingDownPays(current, cheapest, remaining_steps)) return choose(cheapest, 'step_down_after_first_edit');
  const reason = 'warm_cache_is_cheaper';
  return input.situation.follows ? choose(current, reason) : { action: 'CONTINUE', reason };
}

function cheapestModel(model: Candidate | undefined): Proposal | undefined {
  return model && choose(model, `cheapest_adequate_model_tier_${model.tier}`);
}
