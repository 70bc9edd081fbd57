import { isModelAction } from '../../../protocol/actions.js';
import type { PolicyInput, Proposal } from '../policy.js';
import { choose, escalationTarget, reachableRungs, rungsOf } from './routing.js';

const FAILURES_ON_THE_LAST_RUNG = 3;

/** Only a real failure is the model's, and only that climbs the ladder. */
export function answerFailure(input: PolicyInput): Proposal | undefined {
  const { failure, follows, point } = input.situation;
  switch (failure?.kind) {
    case undefined:
      return undefined;
    case 'transient':
      if (failure.count === 1) return { action: 'RETRY', reason: 'transient_failure_retry_once' };
      return follows || point === 'end'
        ? { action: 'FALLBACK_TO_HARNESS', reason: 'transient_failure_persists' }
        : undefined;
    case 'model_unavailable':
      return fallBack(input);
    case 'conversation_rejected':
      return switchBack(input);
    case 'real':
      return escalate(input, failure.count);
  }
}

function escalate(input: PolicyInput, failures: number): Proposal | undefined {
  const target = escalationTarget(input);
  if (target) return choose(target, `escalate_after_failure_tier_${target.tier}`);
  const [current] = reachableRungs(input);
  if (current === undefined || !input.situation.follows) return undefined;
  if (failures >= FAILURES_ON_THE_LAST_RUNG) return { action: 'STOP', reason: 'ladder_exhausted' };
  return choose(current, 'no_escalation_left');
}

function fallBack(input: PolicyInput): Proposal {
  const standby = input.candidates.filter((candidate) => candidate.standby);
  const chain = [...standby, ...reachableRungs(input), ...rungsOf(input).reverse()];
  const target = chain.find((model) => !model.blocked);
  return target ? choose(target, 'model_unavailable') : { action: 'FALLBACK_TO_HARNESS', reason: 'no_model_available' };
}

function switchBack({ candidates, situation }: PolicyInput): Proposal {
  const before = candidates.find((c) => isModelAction(c.action) && c.resource === situation.previous_rung);
  return before && !before.blocked
    ? choose(before, 'conversation_rejected_switch_back')
    : { action: 'FALLBACK_TO_HARNESS', reason: 'conversation_rejected' };
}
