import type { Stop } from '../../protocol/summary.js';
import { type Applied, applyEvent } from './apply-event.js';
import { commit } from './commit.js';
import { type Answer, askPolicy, certain, refusal } from './decide.js';
import { fullestQuota, isSpendCap, reachedLimit, wasOverBefore } from './limits.js';
import type { LogEvent } from './log.js';
import { currentLoop } from './loops.js';
import type { Charge } from './meter.js';
import type { Policy } from './policy.js';
import { describeLoop } from './rules/loop-rule.js';
import type { Question } from './situation.js';
import { allConversations, type Conversation, conversationOf, follows, type State, stepCount } from './state.js';

/** These show more work, or do not come from the agent. */
const STOP_AT_ONCE = new Set<LogEvent['type']>(['goal', 'tool_result', 'others', 'tick', 'halt']);

export interface MadeDecision extends Answer {
  /** Its place in the run, from 1. */
  seq: number;
  /** Whether somebody waits for it. */
  asked: boolean;
}

export interface Effects extends Applied {
  made?: MadeDecision;
  /** Set by the one event that ends the run. */
  stop?: Stop;
  /** A cap is crossed, and the stop waits to see whether the agent ends by itself. */
  stopWaits: boolean;
}

/** The whole controller: one event in, the state changed in place, and at most one decision out. */
export function advance(state: State, event: LogEvent, policy: Policy): Effects {
  const steps = stepCount(state);
  const { charge, settlement, receipt } = applyEvent(state, event);
  const conversation = conversationOf(state, event.type === 'baseline' ? undefined : event.conversation);
  const question = questionRaisedBy(state, conversation, event);
  const wasStopped = state.stop !== undefined;
  const stop = wasStopped ? undefined : stopRaisedBy(state, event, question);
  const stopWaits = stop !== undefined && mayBeFinishing(state, event, stop, stepCount(state) > steps, charge);
  if (stop && !stopWaits) state.stop = stop;

  const answer = answerTo(state, conversation, question, wasStopped, policy);
  let made: MadeDecision | undefined;
  if (answer) {
    answer.decision.conversation = event.conversation;
    if (answer.decision.action === 'STOP' && state.config.enforce_stop) state.stop ??= policyStop(answer);
    const { decision, input, chosen, fault } = answer;
    const seq = commit(state, conversation, answer);
    made = { decision, input, chosen, fault, seq, asked: question?.asked ?? false };
  }
  return { charge, settlement, receipt, made, stop: wasStopped ? undefined : state.stop, stopWaits };
}

function questionRaisedBy(state: State, conversation: Conversation, event: LogEvent): Question | undefined {
  if (event.type === 'decide') {
    const point = event.point ?? 'step';
    if (point === 'step') state.asks = true;
    const { id, needs, kind, remaining_steps } = event;
    return { id, needs, kind, remaining_steps, point, asked: true };
  }
  if (event.type === 'tool_result' && conversation.running.size === 0 && !isAskedAtEachStep(state)) {
    return { point: 'step', asked: false };
  }
  // No tool's result comes in such a loop, and often no end of a turn.
  if (event.type === 'message' && currentLoop(conversation.window)?.kind === 'reply') {
    return { point: 'step', asked: false };
  }
  if (event.type !== 'end') return undefined;
  const isAnswered = (state.asks && follows(state)) || conversation.allowedToFinish;
  conversation.allowedToFinish = false;
  return conversation.depth === 0 && !isAnswered ? { point: 'end', asked: false } : undefined;
}

/** A session that can nudge through the harness holds it at each step, from the first. */
export function isAskedAtEachStep(state: State): boolean {
  return state.asks || (!follows(state) && state.session.levers.includes('nudge'));
}

function stopRaisedBy(state: State, event: LogEvent, question: Question | undefined): Stop | undefined {
  if (event.type === 'halt') return event.stop;
  if (event.type === 'quota' && event.exhausted) {
    return { reason: 'quota', resets_at: event.resets_at ?? fullestQuota(state, 0)?.resets_at };
  }
  const beforeRequest = question !== undefined && precedesRequest(question.point);
  const reached = reachedLimit(state, beforeRequest);
  if (reached === undefined || beforeRequest || event.type === 'tick') return reached;
  // Totals that come after a turn's end stop nothing: the work is done, and the next request will be refused.
  return isBetweenTurns(state) ? undefined : reached;
}

/**
 * A request that crosses a cap may be the last one, and then there is nothing left to stop. Where the stream shows that
 * the agent goes on before it can spend more, the stop waits for that sign.
 */
function mayBeFinishing(state: State, event: LogEvent, stop: Stop, isNewStep: boolean, charge?: Charge): boolean {
  const { steps, runningTools } = state.session.visibility;
  const showsNextStep = isAskedAtEachStep(state) || (steps === true && runningTools);
  if (!isSpendCap(stop.reason) || !showsNextStep) return false;
  if (allConversations(state).some(({ running }) => running.size > 0)) return false;
  if (event.type === 'decide') return event.point === 'final';
  if (isNewStep) return charge !== undefined && !wasOverBefore(stop, charge);
  return !STOP_AT_ONCE.has(event.type);
}

export function precedesRequest(point: Question['point']): boolean {
  return point === 'step' || point === 'start' || point === 'subagent';
}

export function isBetweenTurns(state: State): boolean {
  return state.lastEnd !== undefined && !allConversations(state).some((c) => c.depth === 0 && c.turnOpen);
}

function answerTo(
  state: State,
  conversation: Conversation,
  question: Question | undefined,
  wasStopped: boolean,
  policy: Policy,
): Answer | undefined {
  if (state.stop !== undefined && wasStopped && !question?.asked) return undefined;
  if (state.stop === undefined && question === undefined) return undefined;
  const id = question?.id ?? `aac-${state.decisions.total + 1}`;
  if (state.stop !== undefined || question === undefined) {
    const decision = certain(state, id, 'STOP', state.stop?.reason ?? 'stopped');
    return { decision: question?.point === 'tool' ? { ...decision, veto: true } : decision };
  }
  const refused = refusal(state, conversation, id, question);
  // A tool call that may run needs no decision.
  if (refused || question.point === 'tool') return refused;
  const answer = askPolicy(state, conversation, id, question, policy);
  if (question.point === 'final' && asksForMoreWork(answer)) {
    state.stop = reachedLimit(state, true);
    if (state.stop) return { decision: certain(state, id, 'STOP', state.stop.reason) };
  }
  if (question.asked && question.point === 'step' && state.meter.requests === 0) state.unmetered.questions += 1;
  return answer;
}

function asksForMoreWork({ decision }: Answer): boolean {
  return decision.message !== undefined || decision.resource !== undefined || decision.action === 'RETRY';
}

function policyStop({ decision, input }: Answer): Stop {
  const loop = input?.situation.loop;
  return loop ? { reason: 'loop', detail: describeLoop(loop) } : { reason: 'policy', detail: decision.reason };
}
