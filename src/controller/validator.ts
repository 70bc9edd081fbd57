import { ACTIONS, isModelAction } from '../../protocol/actions.js';
import { isObject } from '../../protocol/json.js';
import type { Candidate, Proposal } from './policy.js';

export type Verdict = { candidate: Candidate; proposal: Proposal; repaired?: string } | { rejected: string };

/** A policy's answer is untrusted. Only an advertised, permitted candidate gets through. */
export function validate(answer: unknown, candidates: readonly Candidate[]): Verdict {
  if (!isProposal(answer)) return { rejected: 'not_a_decision' };
  const { action, resource } = answer;
  const proposal: Proposal = {
    action,
    reason: typeof answer.reason === 'string' && answer.reason !== '' ? answer.reason : 'no_reason_given',
    confidence:
      typeof answer.confidence === 'number' && answer.confidence >= 0 ? Math.min(1, answer.confidence) : undefined,
    message: typeof answer.message === 'string' ? answer.message : undefined,
  };
  if (action === 'NUDGE' && !proposal.message) return { rejected: 'nudge_without_message' };

  const plain = candidates.find((candidate) => candidate.action === action && candidate.resource === undefined);
  if (plain) return { candidate: plain, proposal };

  const isSameKind = (c: Candidate): boolean =>
    c.action === action || (isModelAction(c.action) && isModelAction(action));
  const named = candidates.find((candidate) => candidate.resource === resource && isSameKind(candidate));
  if (named && !named.blocked) {
    return { candidate: named, proposal, repaired: named.action === action ? undefined : 'wrong_tier' };
  }
  const problem = named?.blocked ?? 'not_advertised';
  // One model can stand in for another of its tier. No tool or sub-agent can stand in for another.
  const substitute = candidates.find((c) => isModelAction(action) && c.action === action && !c.blocked && !c.standby);
  return substitute ? { candidate: substitute, proposal, repaired: problem } : { rejected: problem };
}

function isProposal(answer: unknown): answer is Pick<Proposal, 'action'> & Record<string, unknown> {
  return isObject(answer) && ACTIONS.some((action) => action === answer.action);
}
