import type { Loop } from '../loops.js';
import type { PolicyInput, Proposal } from '../policy.js';
import { choose, escalationTarget } from './routing.js';

const NUDGE_REPEATS = 3;
/** One call that succeeds is often a poll, so it gets a little longer. */
const NUDGE_POLLS = 4;
const STOP_CALLS = 8;
const STOP_CALLS_WHEN_SUCCEEDING = 10;
const REPEATS_FOR_A_NEW_MODEL = 3;
/** However long the ladder is, a loop comes round no more often. */
const MAX_REPEATS = 10;
const MAX_NAMED_CALLS = 5;
const STOP: Proposal = { action: 'STOP', reason: 'loop', confidence: 0.9 };

/** Nudge, then escalate, then stop. A false stop is worse than a late one, so each stage must be seen to fail. */
export function answerLoop(input: PolicyInput): Proposal | undefined {
  const { loop, stalled_on } = input.situation;
  // A nudge is one more request, and the model is not what keeps this loop going.
  if (loop?.kind === 'reply') return STOP;
  if (loop?.kind === 'error') return answerSameError(input, loop);
  const period = loop?.labels.length ?? 0;
  if (loop === undefined || loop.repeats < (period === 1 && !loop.failing ? NUDGE_POLLS : NUDGE_REPEATS)) {
    return stalled_on === undefined ? undefined : answerStall(input, stalled_on);
  }
  if (loop.response === undefined) return { action: 'NUDGE', reason: 'loop_detected', message: nudgeFor(loop) };
  if (loop.repeats >= MAX_REPEATS && loop.repeatsSinceResponse > 0) return STOP;
  if (loop.repeatsSinceResponse < (loop.response === 'nudged' ? 1 : REPEATS_FOR_A_NEW_MODEL)) return undefined;

  const target = escalationTarget(input);
  if (target) return choose(target, 'escalate_loop_after_nudge', nudgeFor(loop));
  const isLongEnough = loop.repeats * period >= (loop.failing ? STOP_CALLS : STOP_CALLS_WHEN_SUCCEEDING);
  return isLongEnough ? STOP : undefined;
}

function answerSameError(input: PolicyInput, loop: Loop): Proposal | undefined {
  const message =
    `aac: ${loop.repeats} calls in a row have failed with the same error: ${loop.labels[0]}\n` +
    'Varying the call will not help. Deal with the cause, or stop and say what blocks you.';
  if (loop.response === undefined) return { action: 'NUDGE', reason: 'loop_detected', message };
  if (loop.repeatsSinceResponse < REPEATS_FOR_A_NEW_MODEL) return undefined;
  if (loop.repeats >= MAX_REPEATS) return STOP;
  const target = escalationTarget(input);
  return target && choose(target, 'escalate_loop_after_nudge', message);
}

function answerStall(input: PolicyInput, label: string): Proposal | undefined {
  const target = escalationTarget(input);
  const message = `\`${label}\` keeps failing in the same way. Find the cause before you change anything else.`;
  return target && choose(target, 'escalate_no_progress', message);
}

function nudgeFor({ labels, repeats }: Loop): string {
  const calls = listOf(labels.map((label) => `\`${label}\``));
  return (
    `aac: You have run ${calls} ${repeats} times with the same result. Repeating it will not help. ` +
    'Try a different approach, or stop and say what blocks you.'
  );
}

/** What keeps coming round, for the user. */
export function describeLoop({ kind, labels }: Loop): string {
  if (kind === 'reply') return `the same reply with no tool call: ${labels[0]}`;
  return kind === 'error' ? `varied calls meet the same error: ${labels[0]}` : listOf(labels);
}

function listOf(calls: readonly string[]): string {
  const others = calls.length - MAX_NAMED_CALLS;
  return calls.slice(0, MAX_NAMED_CALLS).join(', then ') + (others > 0 ? `, and ${others} more` : '');
}
