import type { ReceiptStatus } from '../../protocol/events.js';
import { toTokens } from '../../protocol/tokens.js';
import { compactedSize } from './compaction.js';
import type { Logged } from './log.js';
import { recall } from './recent.js';
import { type Conversation, conversationOf, follows, type OpenDecision, type State } from './state.js';

/** A decision is `advisory` until a receipt says otherwise. */
export interface Receipt {
  /** The decision's place in its run. */
  seq: number;
  status: ReceiptStatus;
  detail?: string;
}

export function takeReceipt(state: State, event: Logged<'receipt'>): Receipt | undefined {
  const decision = recall(state.open, String(event.decision));
  return decision && settle(state, decision, event.status, event.detail);
}

/** An agent that goes on to use the very model or tool that it was given has applied that decision. */
export function confirmUse(state: State, conversation: Conversation, used: string | undefined): Receipt | undefined {
  const decision = conversation.lastDecision;
  const wasDelivered = follows(state) && state.asks && state.session.levers.includes('switch');
  if (used === undefined || decision?.resource !== used || !wasDelivered) return undefined;
  return settle(state, decision, 'applied', undefined);
}

/** An agent that was told to compact, and whose prompt has then shrunk, has applied that decision. */
export function confirmCompaction(state: State, decision: OpenDecision | undefined): Receipt | undefined {
  return decision && follows(state) ? settle(state, decision, 'applied', undefined) : undefined;
}

export function moveToRung(conversation: Conversation, rung: string | undefined): void {
  if (rung === conversation.rung) return;
  conversation.previousRung = conversation.rung;
  conversation.rung = rung;
  conversation.switchedAt = conversation.window.count;
  if (conversation.failure?.kind === 'real' && !conversation.failure.fresh) conversation.failure = undefined;
}

function settle(state: State, decision: OpenDecision, status: ReceiptStatus, detail?: string): Receipt | undefined {
  if (decision.settled) return undefined;
  decision.settled = status !== 'advisory';
  if (decision.action === 'COMPACT') noteCompaction(conversationOf(state, decision.conversation), status);
  if (status === 'applied') {
    state.decisions.applied += 1;
    state.overheadUsd += decision.overheadUsd;
    if (decision.switches) moveToRung(conversationOf(state, decision.conversation), decision.resource);
  } else if (status === 'refused' && decision.switches && decision.resource !== undefined) {
    state.unavailable.add(decision.resource);
    const conversation = conversationOf(state, decision.conversation);
    if (conversation.rung === decision.resource) moveToRung(conversation, conversation.previousRung);
  }
  return { seq: decision.seq, status, detail };
}

/** Until a request shows the new size, the next decision must not be priced by the old one. */
function noteCompaction(conversation: Conversation, status: ReceiptStatus): void {
  const { context, lastRequest } = conversation;
  if (context.ordered === undefined) return;
  context.ordered.wasRefused = status === 'refused';
  if (status !== 'applied') return;
  context.tokens = Math.min(context.tokens, compactedSize(context.prefix ?? 0));
  conversation.lastRequest = toTokens({ cache_write: context.tokens, output: lastRequest?.output });
}
