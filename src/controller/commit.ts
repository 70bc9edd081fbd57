import { isModelAction } from '../../protocol/actions.js';
import { textCost } from './cost.js';
import type { Answer } from './decide.js';
import { priceOf } from './ladder.js';
import type { PolicyInput } from './policy.js';
import { moveToRung } from './receipts.js';
import { remember } from './recent.js';
import type { Conversation, OpenDecision, State } from './state.js';

/** Records in the state that a decision was made, and returns its place in the run. */
export function commit(state: State, conversation: Conversation, answer: Answer): number {
  const { decision, input } = answer;
  const { action, resource } = decision;
  state.decisions.total += 1;
  state.decisions.by_action[action] = (state.decisions.by_action[action] ?? 0) + 1;

  const isForThisConversation = input !== undefined && input.situation.point !== 'subagent';
  const switches = isForThisConversation && isModelAction(action);
  const retried = action === 'RETRY' ? conversation.lastDecision : undefined;
  const open: OpenDecision = {
    seq: state.decisions.total,
    conversation: decision.conversation,
    // A retry is the same work again, so its outcome is the verdict on that work.
    action: retried?.action ?? action,
    resource: retried && !isModelAction(retried.action) ? retried.resource : resource,
    switches,
    overheadUsd: overheadOf(state, conversation, answer),
    settled: false,
  };
  remember(state.open, String(decision.id), open);
  if (action === 'COMPACT') {
    // It answers no failure or loop: they are still open when the question comes again.
    conversation.context.ordered = { decision: open, tokens: conversation.context.tokens };
    conversation.context.lacksGoal = false;
  } else if (isForThisConversation) {
    conversation.lastDecision = open;
    if (action === 'REUSE_EXPERIENCE') conversation.experience = [];
    noteResponse(state, conversation, answer, input);
    // An agent that follows decisions sends no confirmation before it asks again.
    if (switches && input.situation.follows) moveToRung(conversation, resource);
  }
  return open.seq;
}

function noteResponse(state: State, conversation: Conversation, { decision }: Answer, input: PolicyInput): void {
  const { loop, failure, rung, near_limit, point } = input.situation;
  const { window } = conversation;
  conversation.allowedToFinish = point === 'final' && decision.action === 'DONE';
  if (conversation.failure) conversation.failure.fresh = false;
  if (decision.action === 'NUDGE') {
    if (decision.reason === 'checker_findings') conversation.findings = [];
    else if (decision.reason === 'goal_after_compaction') conversation.context.lacksGoal = false;
    else if (point === 'final') conversation.reviewDue = false;
    else if (near_limit && decision.reason.startsWith('near_')) state.warnedOfLimit = true;
    else if (loop) window.response = { signature: loop.signature, kind: 'nudged', at: window.count };
  }
  if (!isModelAction(decision.action) || decision.resource === rung) return;

  if (failure?.kind === 'conversation_rejected') conversation.frozen = true;
  else if (failure?.kind === 'model_unavailable') conversation.reviewDue = state.config.review_fallback;
  else if (isEscalation(input, decision.resource)) {
    conversation.escalations += 1;
    conversation.switchedAt = window.count;
    if (loop) window.response = { signature: loop.signature, kind: 'escalated', at: window.count };
  }
}

/** A move up the ladder in answer to trouble. A step that needs a larger model's capability is not one. */
function isEscalation({ candidates, situation }: PolicyInput, resource: string | undefined): boolean {
  const place = (id: string | undefined): number =>
    candidates.findIndex((c) => isModelAction(c.action) && c.resource === id);
  const isInTrouble = situation.failure?.kind === 'real' || (situation.loop ?? situation.stalled_on) !== undefined;
  return isInTrouble && place(resource) > place(situation.rung);
}

/** What applying it adds to the bill: its message, a summary, and the cache that it loses. */
function overheadOf(state: State, conversation: Conversation, { decision, chosen }: Answer): number {
  const lostCache = (chosen?.next_usd ?? 0) - (chosen?.later_usd ?? 0);
  const model = conversation.model ?? conversation.rung;
  const price = decision.message && model !== undefined ? priceOf(state, model) : undefined;
  return Math.max(0, lostCache) + (price ? textCost(decision.message ?? '', price) : 0);
}
