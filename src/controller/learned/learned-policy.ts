import { isModelAction } from '../../../protocol/actions.js';
import type { Policy, PolicyInput, Proposal } from '../policy.js';
import { rungsOf } from '../rules/routing.js';
import { rulePolicy } from '../rules/rule-policy.js';
import { type Breaker, isLearnedMemory, type LearnedMemory } from './memory.js';
import { planLadder } from './plan.js';

/** The rule policy, on a ladder without the rungs that have not paid in this project. */
export const learnedPolicy: Policy = {
  name: 'learned',
  version: '1',
  decide(input: PolicyInput): Proposal {
    const ruled = rulePolicy.decide(input);
    const { memory, rung } = input.situation;
    if (!isLearnedMemory(memory) || !isChoiceOfRung(input, ruled)) return ruled;
    const breaker = openBreaker(input, memory);
    if (breaker) return { ...ruled, reason: `${ruled.reason}_breaker_${breaker}` };

    const plan = planLadder(memory);
    const candidates = input.candidates.map((candidate) => {
      const isKept = candidate.resource === rung || plan.rungs.includes(candidate.resource ?? '');
      return isModelAction(candidate.action) && !isKept ? { ...candidate, blocked: 'skipped' } : candidate;
    });
    const learned = rulePolicy.decide({ ...input, candidates });
    // When the plan's rungs are unavailable or unaffordable, a skipped one is better than none.
    if (!isChoiceOfRung(input, learned) || learned.resource === ruled.resource) return ruled;
    return { ...learned, reason: plan.exploration_usd > 0 ? 'learned_explore_skip' : 'learned_skip_does_not_pay' };
  },
};

/** The first rung or an escalation. An outage, a needed capability or a step down is not a matter of statistics. */
function isChoiceOfRung({ situation }: PolicyInput, { action, resource }: Proposal): boolean {
  const { point, needs, strategy, failure, rung } = situation;
  const isOrdinary = point !== 'subagent' && needs === undefined && strategy === 'cheap_first';
  return isOrdinary && (failure?.kind ?? 'real') === 'real' && isModelAction(action) && resource !== rung;
}

function openBreaker(input: PolicyInput, { breaker, ladder }: LearnedMemory): Breaker | null {
  const offered = rungsOf(input).map(({ resource }) => resource);
  const isSameLadder = offered.length === ladder.length && offered.every((id, place) => id === ladder[place]);
  return breaker ?? (isSameLadder ? null : 'models_changed');
}
