import type { AgentEvent } from '../../protocol/events.js';
import { asObject, asString } from '../../protocol/json.js';
import {
  type Failure as Classified,
  classifyFailure,
  type FailureWords,
  failureEvent,
  retried,
} from '../kit/failure.js';

// `exec` gives only the message, so each pattern covers Codex's error code and its wording.
const PLAN_EXHAUSTED = /hit your usage limit|usage_?limit_?(reached|exceeded)|out of credits/i;
const KEY_EXHAUSTED = /quota exceeded|insufficient_quota|spend_?limit/i;
const WORDS: FailureWords = [
  [KEY_EXHAUSTED, 'quota'],
  [PLAN_EXHAUSTED, 'quota'],
  [/encrypted[_ ]content|context_?(window|length)_?exceeded|context window/i, 'conversation_rejected'],
  [/without its required|no tool (call|output) found/i, 'conversation_rejected'],
  [/at capacity|disconnected|TooManyFailedAttempts|flex_?unavailable/i, 'transient'],
];

/** The evidence is the message with its code and details. */
export type Failure = Classified & { evidence: string };

export function readFailure(value: unknown): Failure {
  const error = asObject(value) ?? { message: value };
  const detail = asString(error.message) ?? 'Codex reported an error';
  const info = error.codexErrorInfo ?? error.codex_error_info;
  const code = [asString(info) ?? Object.keys(asObject(info) ?? {})[0], asString(error.additionalDetails)].join(' ');
  return { ...classifyFailure({ detail, code }, WORDS), evidence: `${code} ${detail}` };
}

/** What an error that ended a turn means for the controller. */
export function failureEvents(failure: Failure, conversation: string | undefined): AgentEvent[] {
  const event = failureEvent(failure);
  const isPlans = failure.kind === 'quota' && !KEY_EXHAUSTED.test(failure.evidence);
  const billing: AgentEvent[] = isPlans ? [{ type: 'hello', billing: 'plan' }] : [];
  return event ? [...billing, { ...event, conversation }] : [];
}

/** An error after which Codex tries again by itself. */
export function retryEvents(failure: Failure, conversation: string | undefined): AgentEvent[] {
  return [{ ...retried(failure.detail), conversation }, ...(wasCut(failure) ? [abortedRequest(conversation)] : [])];
}

export function wasCut({ evidence }: Failure): boolean {
  return /stream disconnected before completion/i.test(evidence);
}

export function abortedRequest(conversation: string | undefined): AgentEvent {
  return { type: 'gap', conversation, reason: 'Codex reports no usage for a request that was cut short' };
}
