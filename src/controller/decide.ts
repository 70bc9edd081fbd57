import { type Action, isModelAction } from '../../protocol/actions.js';
import type { Decision } from '../../protocol/decision.js';
import { fallbackDecision } from '../../protocol/fallback.js';
import { actionSpace, isPermitted, isTooDeep } from './action-space.js';
import { MAX_DEPTH } from './config.js';
import { ladderOf } from './ladder.js';
import type { Candidate, Policy, PolicyInput, Proposal } from './policy.js';
import { type Question, situationOf } from './situation.js';
import type { Conversation, State } from './state.js';
import { isOutOfScope } from './tool-scope.js';
import { validate } from './validator.js';

const DEFAULT_CONFIDENCE = 0.8;

export interface Answer {
  decision: Decision;
  /** What the policy saw. Absent when a limit or a permission decided. */
  input?: PolicyInput;
  chosen?: Candidate;
  /** Why the policy's own answer was not used. */
  fault?: string;
}

/** Permissions are not a policy's to weigh, so they answer first. */
export function refusal(
  state: State,
  conversation: Conversation,
  id: Decision['id'],
  question: Question,
): Answer | undefined {
  const veto = (reason: string, message: string): Answer => ({
    decision: { ...certain(state, id, 'NUDGE', reason), message, veto: true },
  });
  if (question.point === 'subagent' && isTooDeep(state, conversation)) {
    return veto('max_depth', `Delegation stops at depth ${MAX_DEPTH}. Do this work yourself.`);
  }
  const { point, needs: name, kind } = question;
  if (point !== 'tool' || name === undefined) return undefined;
  if (!isPermitted(state, name) || isOutOfScope(state.config.tool_scope, { name, kind })) {
    return veto('tool_not_permitted', `The tool ${name} is not permitted in this run. Use another way.`);
  }
  return undefined;
}

/** Action space, policy, validator. This is the boundary at which a policy fails open. */
export function askPolicy(
  state: State,
  conversation: Conversation,
  id: Decision['id'],
  question: Question,
  policy: Policy,
): Answer {
  state.ladder ??= ladderOf(state);
  const { ladder } = state;
  const situation = situationOf(state, conversation, ladder, question);
  const input = { situation, candidates: actionSpace(state, conversation, ladder, situation) };
  let verdict: ReturnType<typeof validate>;
  try {
    verdict = validate(policy.decide(input), input.candidates);
  } catch (error) {
    const fault = `failed: ${error instanceof Error ? error.message : String(error)}`;
    return { decision: fallbackDecision(id, 'policy_failed'), input, fault };
  }
  if ('rejected' in verdict) {
    const fault = `gave an answer that was rejected (${verdict.rejected})`;
    return { decision: fallbackDecision(id, `rejected_${verdict.rejected}`), input, fault };
  }
  const { candidate, proposal, repaired } = verdict;
  const reason = repaired ? `${proposal.reason}_repaired_${repaired}` : proposal.reason;
  if (candidate.action === 'FALLBACK_TO_HARNESS') return { decision: fallbackDecision(id, reason), input };
  const decision = toDecision(id, candidate, proposal);
  decision.reason = reason;
  if (candidate.action === 'RETRY') decision.resource = retried(conversation, input);
  return { decision, input, chosen: candidate };
}

export function certain(state: State, id: Decision['id'], action: Action, reason: string): Decision {
  const candidate = { action, weight: state.config.weights[action], matches: false, expected_success: 1 };
  return toDecision(id, candidate, { action, reason, confidence: 1 });
}

function retried({ lastDecision }: Conversation, { candidates }: PolicyInput): string | undefined {
  const wasModel = lastDecision !== undefined && isModelAction(lastDecision.action);
  const isSame = (c: Candidate): boolean =>
    c.resource === lastDecision?.resource && isModelAction(c.action) === wasModel;
  return candidates.find((candidate) => isSame(candidate) && !candidate.blocked)?.resource;
}

function toDecision(id: Decision['id'], candidate: Candidate, proposal: Proposal): Decision {
  return {
    id,
    action: candidate.action,
    resource: candidate.resource,
    confidence: proposal.confidence ?? DEFAULT_CONFIDENCE,
    expected_cost: candidate.next_usd ?? candidate.weight,
    cost_unit: candidate.next_usd === undefined ? 'weight' : 'usd',
    expected_success: candidate.expected_success,
    reason: proposal.reason,
    fallback: false,
    message: proposal.message,
  };
}
